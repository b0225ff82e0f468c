float number(ivec2 p, int lane) {
    return src_number(TRANSPOSE == 1 ? p.yx : p, lane);
}
