// Folds each group of neighbours in a line into one element.
//
// A step along a line is a quad of a row, or one row of a column of quads.
//
// Calls     identity and combine, of fold.glsl
// Defines   PRODUCTS  whether a term is src times other
// Shared    16 * THREADS bytes
// Dispatch  one workgroup for each group of eight lines. Along rows, the output has
//           one element to a quad.

// The elements in a group, and those from the piece's first group to the line's end.
uniform ivec2 lengths;

#define PER_STEP (AXIS == 0 ? src_PER_QUAD : 1)

shared vec4 folded[SHARERS][LINES];

// The quad at a step. Its elements from `end` on are left out.
vec4 term(int step, int end) {
    ivec2 q = oriented(step, line_in_piece);
#if PRODUCTS
    vec4 quad = src_clamped(q) * other_clamped(q);
#else
    vec4 quad = FOLD == SUM ? factor * src_clamped(q) : src_clamped(q);
#endif
    return qp_first_lanes((end - step * PER_STEP) * (4 / PER_STEP), quad, identity(FOLD));
}

void main() {
    int start = group_along * lengths.x;
    int end = min(start + lengths.x, lengths.y);

    // Four fetches at a time, so that they wait for memory together.
    vec4 value = identity(FOLD);
    for (int step = start / PER_STEP + own_share; step * PER_STEP < end; step += 4 * SHARERS) {
        vec4 first = combine(term(step, end), term(step + SHARERS, end), FOLD);
        vec4 second = combine(term(step + 2 * SHARERS, end), term(step + 3 * SHARERS, end), FOLD);
        value = combine(value, combine(first, second, FOLD), FOLD);
    }
    folded[own_share][own_line] = value;
    memoryBarrierShared();
    barrier();
    if (own_share > 0) return;

    for (int share = 1; share < SHARERS; share++) value = combine(value, folded[share][own_line], FOLD);
    // Along a row, the elements of one quad belong to the same line.
    if (PER_STEP > 1) value = combine(value, value.zwxy, FOLD);
    if (PER_STEP > 2) value = combine(value, value.yxwz, FOLD);
    store(oriented(group_along, line_in_piece), value);
}
