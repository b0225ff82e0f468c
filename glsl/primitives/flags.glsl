// 1 where a mask keeps an element, and 0 where it does not. A NaN is not 0, and keeps it.

// Where the padding of the folded line starts.
uniform ivec2 end;

vec4 kernel(ivec2 p) {
    bool keeps = compare(src_number(p, 0), 0.0) != 0.0;
    return vec4(keeps && is_before(p, end) ? 1.0 : 0.0);
}
