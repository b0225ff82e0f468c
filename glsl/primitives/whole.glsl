// Keeps the whole numbers, and turns a fraction or a NaN into -1.
vec4 kernel(ivec2 p) {
    float value = src_number(p, 0);
    return vec4(value <= floor(value) ? value : -1.0);
}
