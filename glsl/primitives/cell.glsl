// The number of the cell at each column and row, in rows whose length is a power of two.
uniform float row_length;

vec4 kernel(ivec2 p) {
    // The two terms have no bit in common, so their digits add up without a carry.
    vec2 terms = vec2(src_number(p, 0), src_number(p, 1) * row_length);
    vec2 high = floor(terms / radix);
    vec2 low = terms - high * radix;
    return as_element(vec2(high.x + high.y, low.x + low.y));
}
