// Copies element by element, so the two layouts need not pack alike, nor need
// the shift between them be whole quads.
vec4 kernel(ivec2 p) {
    return src_own(TRANSPOSE == 1 ? p.yx : p);
}
