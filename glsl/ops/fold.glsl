// What all reductions share. FOLD is one of the three below.

#define SUM 0
#define MIN 1
#define MAX 2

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
