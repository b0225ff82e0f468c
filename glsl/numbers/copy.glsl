float number(ivec2 p, int lane) {
    return src_number(p, lane);
}
