// Makes a record of each element: its value, and then the digits of its number.

// Where the padding of a folded line starts, and the value that it is to have.
uniform ivec2 end;
uniform float padding;

vec4 kernel(ivec2 p) {
    float value = is_before(p, end) ? src_number(p, 0) : padding;
    vec2 number = number_at(p);
    return LANES == 2 ? vec4(value, number.yyy) : vec4(value, number.xyy);
}
