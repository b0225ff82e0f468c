// The Sobel stencil, unscaled: a ramp of slope 1 gives 8. Both paths share it.
// RESULT is 0 for the magnitude, 1 for dx, 2 for dy and 3 for the direction.

// A quad, and the same moved one element to either side.
struct Row {
    vec4 left, centre, right;
};

// From three quads that lie side by side.
Row row_of(vec4 before, vec4 centre, vec4 after) {
#if LANES == 1
    return Row(vec4(before.w, centre.xyz), centre, vec4(centre.yzw, after.x));
#elif LANES == 2
    return Row(vec4(before.zw, centre.xy), centre, vec4(centre.zw, after.xy));
#else
    return Row(before, centre, after);
#endif
}

// The magnitude or the direction of a gradient.
float polar(float dx, float dy) {
    // The squares overflow near 1e19 and vanish near 1e-19, and some atans fail
    // there too. Scaling by a power of two rounds nothing.
    float larger = max(abs(dx), abs(dy));
    float power = larger > 1e18 ? -80.0 : (larger < 1e-18 ? 80.0 : 0.0);
    vec2 g = vec2(dx, dy) * exp2(power);
#if RESULT == 0
    return sqrt(dot(g, g)) * exp2(-power);
#else
    // atan(y, 0) is undefined, and the sign of a zero must not pick the side of the cut.
    if (dy == 0.0 && dx >= 0.0) return 0.0;
    if (dy == 0.0 && dx < 0.0) return 3.14159265;
    if (dx == 0.0 && dy > 0.0) return 1.57079633;
    if (dx == 0.0 && dy < 0.0) return -1.57079633;
    return atan(g.y, g.x);
#endif
}

// The result for the centre of `level`.
vec4 sobel(Row above, Row level, Row below) {
    // Subtract opposite neighbours before adding anything. Summing each side
    // first would round away a faint edge that sits on a large offset.
    vec4 diagonal = below.right - above.left, anti = above.right - below.left;
    vec4 dx = 2.0 * (level.right - level.left) + (diagonal + anti);
    vec4 dy = 2.0 * (below.centre - above.centre) + (diagonal - anti);
#if RESULT == 1
    vec4 result = dx;
#elif RESULT == 2
    vec4 result = dy;
#else
    vec4 result = vec4(polar(dx.x, dy.x), polar(dx.y, dy.y), polar(dx.z, dy.z), polar(dx.w, dy.w));
#endif
#if KEEP_ALPHA
    result.w = level.centre.w;
    if (LANES == 2) result.y = level.centre.y;
#endif
    return result;
}
