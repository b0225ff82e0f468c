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
        vec4 term = FOLD == SUM ? factor * src_own(at) : src_own(at);
#endif
        value = combine(value, term, FOLD);
    }
    return value;
}
