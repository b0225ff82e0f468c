// Each element looks for its own number among the sorted keys of a window, by halving.
// It gives how many keys are no greater than that number plus `shift`.
uniform float shift;
// The largest power of two that is no more than the count of keys.
uniform float first_stride;
// If this is 1, it gives the index of the last key that is equal instead, or -1.
uniform int wants_equal;
// If this is 1, each row of the output has its own row of keys for a window.
uniform int by_rows;

vec4 kernel(ivec2 p) {
    vec2 wanted = number_at(p) + vec2(0.0, shift);
    float count = 0.0, equal_at = -1.0, stride = first_stride;
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (stride < 1.0) break;
        // Would this key, and so all those before it, count too?
        float probe = count + (stride - 1.0);
        ivec2 at = place_in_window(probe) + ivec2(0, by_rows * p.y);
        float excess = difference(key_at(at), wanted);
        if (probe < window.x && excess <= 0.0) {
            count += stride;
            if (excess == 0.0) equal_at = probe;
        }
        stride *= 0.5;
    }
    return vec4(wants_equal == 1 ? equal_at : count);
}
