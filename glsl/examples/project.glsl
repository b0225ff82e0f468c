// Pushes the fluid from high pressure to low, across the cell's left and top sides.
vec2 kernel(ivec2 p) {
    vec2 gradient = pressure(0, 0) - vec2(pressure(-1, 0), pressure(0, -1));
    return velocity(0, 0) - gradient;
}
