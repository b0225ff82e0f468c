// Where the padding of the folded line starts. It is not counted.
uniform ivec2 end;

vec4 kernel(ivec2 p) {
    return vec4(is_before(p, end) ? bin_of(src_number(p, 0)) : bins.x);
}
