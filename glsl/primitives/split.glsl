// Splits whole numbers into digits, and adds `origin`. The sum never carries.
uniform vec2 origin;

vec4 kernel(ivec2 p) {
    float whole = src_number(p, 0);
    float high = floor(whole / radix);
    return as_element(origin + vec2(high, whole - high * radix));
}
