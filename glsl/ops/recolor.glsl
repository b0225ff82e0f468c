// The changes of colour around a filter, each switched on by a define.
// ALPHA_IN and ALPHA_OUT are the lane of alpha, or 0 for none.

// A scale that is too small for a normal float comes as two factors.
uniform vec4 scale;
uniform vec4 second_scale;
uniform vec4 offset;

// Every lane is taken for a colour.
vec4 recolor(vec4 value, float alpha) {
#if UNPREMULTIPLY
    value = alpha == 0.0 ? vec4(0.0) : value / alpha;
#endif
#if FROM_SRGB
    value = vec4(qp_from_srgb(value.rgb), qp_from_srgb(value.aaa).x);
#endif
#if TO_SRGB
    value = vec4(qp_to_srgb(value.rgb), qp_to_srgb(value.aaa).x);
#endif
#if PREMULTIPLY
    // Not even a NaN shows through a transparent pixel.
    value = alpha == 0.0 ? vec4(0.0) : value * alpha;
#endif
#if LUMA
    value = vec4(dot(value.rgb, vec3(0.2126, 0.7152, 0.0722)));
#endif
    return value;
}
