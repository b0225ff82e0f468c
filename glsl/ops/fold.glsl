// What both reductions share. FOLD is one of the three below. With ALSO_MAX, the
// same reads give the greatest values too, as a second output.

#define SUM 0
#define MIN 1
#define MAX 2

// The input's size in elements, counted from the piece's corner.
uniform ivec2 extent;
// What a sum's terms are multiplied by. For the other folds it is 0.
uniform float factor;

// `fold` is always a constant, so only one branch of these is compiled.
vec4 identity(int fold) {
    return vec4(fold == SUM ? 0.0 : (fold == MIN ? INFINITY : -INFINITY));
}

vec4 combine(vec4 a, vec4 b, int fold) {
    if (fold == SUM) return a + b;
    // min and max may drop a NaN, and some GPUs' comparisons take it for a number.
    // Arithmetic always keeps it: this is NaN beside a NaN, and otherwise 0.
    vec4 nan_or_zero = factor / (1.0 + abs(a) + abs(b));
    return (fold == MIN ? min(a, b) : max(a, b)) - nan_or_zero;
}

// Folds quad q into `value`, and into `greatest`. Lanes outside the input are left out.
void take(ivec2 q, inout vec4 value, inout vec4 greatest) {
    vec4 quad = FOLD == SUM ? factor * src_clamped(q) : src_clamped(q);
    int real = q.y < extent.y ? (extent.x - q.x * src_PER_QUAD) * (4 / src_PER_QUAD) : 0;
    value = combine(value, qp_first_lanes(real, quad, identity(FOLD)), FOLD);
#if ALSO_MAX
    greatest = combine(greatest, qp_first_lanes(real, quad, identity(MAX)), MAX);
#endif
}
