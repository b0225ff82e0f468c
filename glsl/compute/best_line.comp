// Finds the first of the best values in each group of neighbours in a line, and
// writes its record: the value, and then the digits of its number.
//
// Calls     rank_of and float_of, of ranks.glsl
// Defines   RECORDS  whether src has records already. Otherwise it has plain values,
//                    the lines are rows, and a step along one is a quad.
//           DIGITS   1 or 2
//           LAST     whether to write the digits alone, since no pass follows
// Shared    8 * THREADS bytes
// Dispatch  one workgroup for each group of eight lines; one record to a quad

// The elements in a group, and those from the piece's first group to the line's end.
uniform ivec2 lengths;
// 1 if the greatest value is the best, and -1 if the least is.
uniform float direction;
// The number of the first value that the piece reads, and what each row adds to it.
uniform ivec2 numbers;
uniform int radix;

#define PER_STEP (RECORDS == 1 ? 1 : 4)

// A contender is its value's rank and its number. No value has the rank 0.
shared uvec2 contenders[SHARERS][LINES];

uvec2 contender(float value, int number, bool is_inside) {
    return uvec2(is_inside ? rank_of(floatBitsToUint(direction * value)) : 0u, uint(number));
}

// An invocation meets its numbers in order, so a tie keeps the one that it has.
void consider(int step, int end, inout uvec2 best) {
#if RECORDS
    vec4 record = src_at(oriented(step, line_in_piece));
    int number = DIGITS == 1 ? int(record.y) : int(record.y) * radix + int(record.z);
    uvec2 next = contender(record.x, number, step < end);
    if (next.x > best.x) best = next;
#else
    vec4 quad = src_clamped(ivec2(step, line_in_piece));
    for (int lane = 0; lane < 4; lane++) {
        int column = 4 * step + lane;
        uvec2 next = contender(quad[lane], numbers.x + line_in_piece * numbers.y + column, column < end);
        if (next.x > best.x) best = next;
    }
#endif
}

void main() {
    int start = group_along * lengths.x;
    int end = min(start + lengths.x, lengths.y);

    // Four fetches at a time, so that they wait for memory together.
    uvec2 best = uvec2(0u);
    for (int step = start / PER_STEP + own_share; step * PER_STEP < end; step += 4 * SHARERS)
        for (int i = 0; i < 4; i++) consider(step + i * SHARERS, end, best);
    contenders[own_share][own_line] = best;
    memoryBarrierShared();
    barrier();
    if (own_share > 0) return;

    for (int share = 1; share < SHARERS; share++) {
        uvec2 next = contenders[share][own_line];
        if (next.x > best.x || (next.x == best.x && next.y < best.y)) best = next;
    }
    int number = int(best.y);
    vec2 digits = DIGITS == 1 ? vec2(number) : vec2(number / radix, number % radix);
    vec4 record = vec4(direction * float_of(best.x), digits, 0.0);
    store(oriented(group_along, line_in_piece), LAST == 1 ? record.yzww : record);
}
