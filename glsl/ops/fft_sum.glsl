
vec4 kernel(ivec2 p) {
    first_term(p);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (i >= radix) break;
        vec2 x = src_at(term).xy;
        vec2 w = gain * roots_at(root * along).xy;
        sum += x * w.x + vec2(-x.y, x.x) * w.y;
        next_term();
    }
    return sum.xyxy;
}
