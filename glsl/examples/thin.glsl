// Non-maximum suppression: keeps the slope only where it peaks across the edge.
float kernel(ivec2 p) {
    // The gradient points across the edge. Scaled so that its longer part is 1, it
    // rounds to one of the eight neighbours.
    vec2 gradient = vec2(dx(0, 0), dy(0, 0));
    float longer = max(abs(gradient.x), abs(gradient.y));
    if (longer == 0.0) return 0.0;
    ivec2 across = iround(gradient / longer);

    float here = slope(0, 0);
    float ahead = slope(across.x, across.y);
    float behind = slope(-across.x, -across.y);
    // One test is strict, so that of two equal neighbours just one stays.
    return here > ahead && here >= behind ? here : 0.0;
}
