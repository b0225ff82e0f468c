// A window is a part of a folded line that lies in one texture.

// Its count of elements; the length of its rows, a power of two; and the reciprocal of that.
uniform vec3 window;

ivec2 place_in_window(float index) {
    float row = floor(index * window.z);
    return ivec2(index - row * window.y, row);
}
