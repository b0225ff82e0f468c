// Each value times its two shares. With no share, not even an infinite value adds anything.
vec4 kernel(ivec2 p) {
    float weight = shares_number(p, 0) * shares_number(p, 1);
    return weight == 0.0 ? vec4(0.0) : weight * src_own(p);
}
