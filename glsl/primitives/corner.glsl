// One of the elements around each position, with x and y each worked out by itself.
// It gives that element's column and row or, with SHARES, its weight along each axis.

// The target's columns and rows.
uniform ivec2 target_size;
// xy: 0 for the element before the position, and 1 for the one after.
// z: 1 to share the value between those two, or 0 to give it all to the nearest.
uniform vec3 corner;

float along_axis(ivec2 p, int lane) {
    int size = lane == 0 ? target_size.x : target_size.y;
    float after = lane == 0 ? corner.x : corner.y;
    // Element i has its centre at i + 0.5.
    float position = src_number(p, lane) - 0.5 * corner.z;
    int element = int(floor(position) + after);
#if SHARES
    float past = fract(position) * corner.z;
    return qp_misses(element, size, EDGE) ? 0.0 : (after == 1.0 ? past : 1.0 - past);
#else
    return float(qp_fold(element, size, EDGE));
#endif
}

vec4 kernel(ivec2 p) {
    return BY_LANE(along_axis, p);
}
