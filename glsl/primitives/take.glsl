// Takes the element of `src` that each key names, if it lies in the window.
// Otherwise the result is that of the windows before, with KEEPS, or else 0.

// The number of the window's first element.
uniform vec2 origin;
uniform float last_row;

vec4 kernel(ivec2 p) {
    // A window may have more elements than a float can count, so each digit is placed
    // by itself. The high one stands for whole rows.
    vec2 index = key_at(p) - origin;
    float row_of_low = floor(index.y * window.z);
    float column = index.y - row_of_low * window.y;
    float row = row_of_low + index.x * (radix * window.z);

    float inside = clamp(row, 0.0, last_row);
    vec4 taken = src_own(ivec2(column, inside));
#if KEEPS
    return row == inside ? taken : earlier_own(p);
#else
    return row == inside ? taken : vec4(0.0);
#endif
}
