// What every sampler of a user's kernel blends two elements with.

// The usual form keeps a constant exact. But its difference overflows between
// 3e38 and -3e38, and from an infinity it leads to NaN, so then each end is
// weighted by itself. The max keeps an infinite a from being multiplied by 0, and
// a compiler from turning this form back into the usual one.
float qp_between(float a, float b, float weight) {
    float rise = b - a;
    return abs(rise) < qp_special.x ? a + weight * rise : max(1.0 - weight, 1e-30) * a + weight * b;
}

// With no weight on b, an infinity or a NaN there does not show.
vec4 qp_between(vec4 a, vec4 b, float weight) {
    return weight == 0.0 ? a : vec4(qp_between(a.x, b.x, weight), qp_between(a.y, b.y, weight),
                                    qp_between(a.z, b.z, weight), qp_between(a.w, b.w, weight));
}
