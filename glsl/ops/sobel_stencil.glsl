// The Sobel stencil, unscaled: a ramp of slope 1 gives 8. Both paths share it.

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
