// The magnitude or the direction of a gradient.
// RESULT is 0 for the magnitude, 1 for dx, 2 for dy and 3 for the direction.

#if RESULT == 0
float polar(float dx, float dy) {
    // The squares overflow near 1e19 and vanish near 1e-19. Scaling by 2^-80 or
    // by 2^80 rounds nothing.
    const float HUGE = 1208925819614629174706176.0;
    float larger = max(abs(dx), abs(dy));
    vec2 scales = larger > 1e18 ? vec2(1.0 / HUGE, HUGE) : (larger < 1e-18 ? vec2(HUGE, 1.0 / HUGE) : vec2(1.0));
    vec2 g = vec2(dx, dy) * scales.x;
    return sqrt(dot(g, g)) * scales.y;
}
#else
// GLSL's atan is long, undefined at dx = 0, and may turn a NaN into an angle.
float polar(float dx, float dy) {
    vec2 size = abs(vec2(dx, dy));
    float larger = max(size.x, size.y);
    // A division may go by way of a reciprocal, which the largest floats lack.
    float scale = larger > 1.0 ? 0.25 : 1.0;
    float t = size.x == size.y ? sign(larger) : (min(size.x, size.y) * scale) / (larger * scale);

    // The angle from the nearer axis, to 3e-7: an odd polynomial fitted to atan on 0..1.
    float square = t * t;
    float angle = 0.0796236091 + square * (-0.0336041668 + square * 0.00681177581);
    angle = 0.198078146 + square * (-0.132333385 + square * angle);
    angle = t * (0.999996112 + square * (-0.333173679 + square * angle));
    if (size.y > size.x) angle = 1.57079633 - angle;
    // The sign of a zero does not pick the side of the cut.
    if (dx < 0.0) angle = 3.14159265 - angle;
    if (dy < 0.0) angle = -angle;
    // min and max may have dropped a NaN. This adds it back, and otherwise adds 0.
    return angle + float(hidden_zero) / (1.0 + size.x + size.y);
}
#endif
