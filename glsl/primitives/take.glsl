// Takes the element of `src` that each key names, if it lies in the window.
// Otherwise the result is that of the windows before, with KEEPS, or else 0.

// The number of the window's first element.
uniform vec2 origin;

vec4 kernel(ivec2 p) {
    float index = difference(key_at(p), origin);
    float inside = clamp(index, 0.0, window.x - 1.0);
    vec4 taken = src_own(place_in_window(inside));
#if KEEPS
    return index == inside ? taken : earlier_own(p);
#else
    return index == inside ? taken : vec4(0.0);
#endif
}
