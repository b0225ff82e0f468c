// An input that is read through a sampler. The generator repeats this file for each.
//
// The levels of a mipmap lie below one another in one array, so the address
// modes are applied here, level by level. A plain array is a single level.

// x: the last level. y: the first whose height, halved and rounded down, is 0.
uniform ivec2 IN_levels;

// A radius does not bind a raw kernel, which has no position to count it from.
#define IN_SAMPLES_NEAR (!IN_ANYWHERE && !QP_RAW)

// `level` has a level's width, its height and its first row.
vec4 IN_stored(ivec2 p, ivec3 level) {
#if IN_SAMPLES_NEAR
    // There is one level, and the texture holds only what this piece may read of it.
    return IN_at(p - qp_base);
#else
    return IN_at(ivec2(qp_fold(p.x, level.x, IN_EDGE_X), qp_fold(p.y, level.y, IN_EDGE_Y) + level.z));
#endif
}

bool IN_outside(ivec2 p, ivec3 level) {
    return qp_misses(p.x, level.x, IN_EDGE_X) || qp_misses(p.y, level.y, IN_EDGE_Y);
}

vec4 IN_decoded(ivec2 p, ivec3 level) {
    vec4 value = IN_stored(p, level);
    // Alpha, the last of two or four channels, is linear already.
#if IN_SRGB && IN_CHANNELS < 3
    value.x = qp_from_srgb(value.xxx).x;
#elif IN_SRGB
    value.xyz = qp_from_srgb(value.xyz);
#endif
    return IN_outside(p, level) ? vec4(IN_fill) : value;
}

vec4 IN_filtered(vec2 at, float index) {
    // The half keeps an exp2 that is a little low from losing an element.
    ivec2 halved = ivec2((vec2(NAME_size) + 0.5) * exp2(-index));
    // The levels above take h + h/2 + ... rows, and are given 2 * (h - halved).
    // For h = 8, levels start at rows 0, 8, 12 and 14. Once the halved height is
    // 0, each further level takes one row.
    int first_row = 2 * (NAME_size.y - halved.y) + qp_max(int(index) - IN_levels.y, 0);
    ivec3 level = ivec3(imax(halved, ivec2(1)), first_row);
#if IN_NORMALIZED
    at *= vec2(level.xy);
#else
    if (index > 0.0) at = at * vec2(level.xy) / vec2(NAME_size);
#endif
    // Further out than 2^23, a float has no fraction left, and soon no int to become.
    at = clamp(at, -8388608.0, 8388608.0);
#if IN_LINEAR
    // The nearest centre above and to the left, and how far past it the sample lies.
    vec2 corner = floor(at - 0.5);
    vec2 past = at - 0.5 - corner;
    ivec2 p = ivec2(corner);
#if IN_HARDWARE
    if (all(greaterThanEqual(p, ivec2(0))) && all(lessThan(p + 1, level.xy))) {
        return textureLod(IN_texture, (at + vec2(0, level.z)) / vec2(IN_view.zw), 0.0);
    }
#endif
    vec4 upper = qp_between(IN_decoded(p, level), IN_decoded(p + ivec2(1, 0), level), past.x);
    vec4 lower = qp_between(IN_decoded(p + ivec2(0, 1), level), IN_decoded(p + 1, level), past.x);
    return qp_between(upper, lower, past.y);
#else
    return IN_decoded(ivec2(floor(at)), level);
#endif
}

#if IN_SAMPLES_NEAR
// Whether a sample falls on an element of the window. Past that, its value would
// depend on how the array is tiled.
bool IN_is_near(vec2 at) {
#if IN_NORMALIZED
    at *= vec2(NAME_size);
#endif
    vec2 offset = floor(at) - vec2(qp_base + qp_here);
    bool inside = max(abs(offset.x), abs(offset.y)) <= float(IN_RADIUS);
#if QP_REPORTS_STRAYS
    // The clamp keeps a wild sample within the range of an int.
    ivec2 reported = ivec2(clamp(offset, -8388608.0, 8388608.0));
    if (!inside) qp_report(IN_INDEX + 1, reported.x, reported.y);
#endif
    return inside;
}
#endif

IN_TYPE NAME_sample(vec2 qp_at, float qp_lod) {
    // A clamp would turn NaN into some element's place. Only NaN fails this comparison.
    bool qp_is_number = abs(qp_at.x) + abs(qp_at.y) + abs(qp_lod) <= qp_special.x;
#if IN_SAMPLES_NEAR
    qp_is_number = qp_is_number && IN_is_near(qp_at);
#endif
    qp_lod = clamp(clamp(qp_lod + IN_LOD.x, IN_LOD.y, IN_LOD.z), 0.0, float(IN_levels.x));
#if IN_MIP_LINEAR
    float qp_finer = floor(qp_lod);
    vec4 qp_value = IN_filtered(qp_at, qp_finer);
    if (qp_lod > qp_finer) qp_value = qp_between(qp_value, IN_filtered(qp_at, qp_finer + 1.0), qp_lod - qp_finer);
#else
    vec4 qp_value = IN_filtered(qp_at, ceil(qp_lod - 0.5));
#endif
    return IN_TYPE(qp_is_number ? qp_value : qp_special.yyyy);
}

IN_TYPE NAME_sample(vec2 qp_at) {
    return NAME_sample(qp_at, 0.0);
}

#if !IN_SAMPLES_NEAR
IN_TYPE NAME_at(ivec2 qp_p) {
    ivec3 qp_level = ivec3(NAME_size, 0);
    return IN_TYPE(IN_outside(qp_p, qp_level) ? vec4(IN_fill) : IN_stored(qp_p, qp_level));
}
#endif
