// The Sobel gradient, with each fragment reading its own nine quads.

Row read_row(ivec2 q) {
    return row_of(src_bordered(q - ivec2(1, 0)), src_bordered(q), src_bordered(q + ivec2(1, 0)));
}

vec4 quad(ivec2 q) {
    return sobel(read_row(q - ivec2(0, 1)), read_row(q), read_row(q + ivec2(0, 1)));
}
