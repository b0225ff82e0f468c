// A float counts exactly only up to 2^24. So a larger whole number is kept as two
// digits, a vec2 that stands for x * radix + y. The radix is a power of two.
uniform float radix;

// to - from. It is exact up to 2^24, and past that its sign is still right.
float difference(vec2 to, vec2 from) {
    vec2 apart = to - from;
    return apart.x * radix + apart.y;
}

// An array of small numbers has no channel for the high digit.
vec4 as_element(vec2 digits) {
    return LANES == 1 ? digits.yyyy : digits.xyxy;
}

#ifdef DIGITS
// The number in the first DIGITS channels of the input `keys`.
vec2 key_at(ivec2 p) {
    return vec2(DIGITS == 1 ? 0.0 : keys_number(p, 0), keys_number(p, DIGITS - 1));
}
#endif
