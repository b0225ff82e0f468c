vec4 kernel(ivec2 p) {
    return vec4(bin_of(src_number(p, 0)));
}
