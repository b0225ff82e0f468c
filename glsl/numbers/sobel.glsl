// The Sobel gradient with a single read, in a loop over the eight neighbours.

float number(ivec2 p, int lane) {
    // Alpha is passed through. The same read serves for that, with no offset.
    bool is_alpha = KEEP_ALPHA == 1 && lane == LANES - 1;

    // The loop takes the offsets (1, -1), (1, 0), (1, 1) and (0, 1), each with its opposite
    // just before it. As in the stencil, the two are subtracted before anything is added.
    vec2 gradient = vec2(0.0);
    float opposite = 0.0, side = -1.0;
    vec2 offset = vec2(1.0, -1.0);
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (i >= 8 + hidden_zero) break;
        float value = src_number(is_alpha ? p : p + ivec2(side * offset), lane);
        if (side > 0.0) {
            // Weights of 1 at the corners and 2 between. One of 0 would spread a NaN.
            vec2 weight = offset * (2.0 - abs(offset.yx));
            vec2 term = weight * (value - opposite);
            gradient += vec2(weight.x == 0.0 ? 0.0 : term.x, weight.y == 0.0 ? 0.0 : term.y);
            offset = offset.y < 1.0 ? offset + vec2(0.0, 1.0) : vec2(0.0, 1.0);
        }
        opposite = value;
        side = -side;
    }
    if (is_alpha) return opposite;
    return RESULT == 1 ? gradient.x : (RESULT == 2 ? gradient.y : polar(gradient.x, gradient.y));
}
