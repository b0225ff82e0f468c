// Folds each group into one element. With PRODUCTS, a term is src times other.
vec4 kernel(ivec2 p) {
    ivec2 start = group_start(p);
    int count = group_length(start);
    vec4 value = identity(FOLD);
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (i >= count) break;
        ivec2 at = start + i * along;
#if PRODUCTS
        vec4 term = src_own(at) * other_own(at);
#else
        // The select changes nothing. It stops a compiler from adding first and
        // multiplying last, which could overflow.
        vec4 term = src_own(at);
        if (FOLD == SUM) term = qp_first_lanes(4 * (count - i), factor * term, vec4(0.0));
#endif
        value = combine(value, term, FOLD);
    }
    return value;
}
