// The readers of one input. The generator repeats this file for each, with the
// input's own prefix in the names.
//
// The texture is a view: the input, or a part of it to which the border mode
// can be applied as if it were the whole. Elements come as a vec4 whose lanes
// past the last channel mean nothing.

#define IN_PER_QUAD (4 / IN_LANES)

// xy: the element of the view that the piece calls (0, 0). zw: the view's size.
uniform ivec4 IN_view;
#if IN_EDGE_X == QP_CONSTANT || IN_EDGE_Y == QP_CONSTANT
uniform float IN_fill;
#else
const float IN_fill = 0.0;
#endif

ivec2 IN_last_quad() {
    return ivec2((IN_view.z - 1) / IN_PER_QUAD, IN_view.w - 1);
}

#if IN_LAYERS_X * IN_LAYERS_Y > 1
// What a body in bundle form drew: neighbouring quads lie in different layers.
uniform sampler2DArray IN_texture;

vec4 IN_texel(ivec2 t) {
    ivec2 bundle = ivec2(uvec2(t) / uvec2(IN_LAYERS_X, IN_LAYERS_Y));
    ivec2 rest = t - bundle * ivec2(IN_LAYERS_X, IN_LAYERS_Y);
    return texelFetch(IN_texture, ivec3(bundle, rest.x + rest.y), 0);
}
#elif defined(QP_RECTANGLE)
// An application's rectangle texture, whose coordinates count texels.
uniform sampler2DRect IN_texture;

vec4 IN_texel(ivec2 t) {
#if QP_LEGACY
    return texture2DRect(IN_texture, vec2(t) + 0.5);
#else
    return texelFetch(IN_texture, t);
#endif
}
#else
uniform sampler2D IN_texture;

vec4 IN_texel(ivec2 t) {
#if QP_LEGACY
    // These drivers keep integers in floats, and rounding up a float takes them less code.
    vec2 texels = vec2(ceil(float(IN_view.z) / float(IN_PER_QUAD)) * float(IN_PARTS), IN_view.w);
    // Aim at the texel's centre: on its edge, rounding could pick the neighbour.
    return texture2D(IN_texture, (vec2(t) + 0.5) / texels);
#else
    return texelFetch(IN_texture, t, 0);
#endif
}
#endif

// Quad q of the view.
vec4 IN_load(ivec2 q) {
    ivec2 t = ivec2(q.x * IN_PARTS, q.y);
#if IN_ENCODING == QP_U16
    return vec4(qp_decode_u16(IN_texel(t)), qp_decode_u16(IN_texel(t + ivec2(1, 0))));
#elif IN_ENCODING == QP_F32_BYTES
    return vec4(qp_decode_f32(IN_texel(t)), qp_decode_f32(IN_texel(t + ivec2(1, 0))),
                qp_decode_f32(IN_texel(t + ivec2(2, 0))), qp_decode_f32(IN_texel(t + ivec2(3, 0))));
#elif IN_ENCODING == QP_U8
    return qp_decode_u8(IN_texel(t));
#else
    return IN_texel(t);
#endif
}

// The element of the view that position p reads.
ivec2 IN_folded(ivec2 p) {
#if QP_LEGACY && IN_EDGE_X == QP_INSIDE && IN_EDGE_Y == QP_INSIDE
    // A read outside does not matter, and the texture's own clamp makes it harmless.
    return p;
#else
    return ivec2(qp_fold(p.x, IN_view.z, IN_EDGE_X), qp_fold(p.y, IN_view.w, IN_EDGE_Y));
#endif
}

// Element p of the view, or what the border mode puts there.
vec4 IN_element(ivec2 p) {
    ivec2 at = IN_folded(p);
#if IN_LANES == 4
    vec4 value = IN_load(at);
#elif IN_LANES == 1 && IN_ENCODING == QP_F32_BYTES
    vec4 value = vec4(qp_decode_f32(IN_texel(at)));
#elif IN_ENCODING == QP_F32_BYTES
    ivec2 first = ivec2(2 * at.x, at.y);
    vec4 value = vec2(qp_decode_f32(IN_texel(first)), qp_decode_f32(IN_texel(first + ivec2(1, 0)))).xyxy;
#else
    int column = at.x / IN_PER_QUAD, slot = at.x - column * IN_PER_QUAD;
    vec4 value = qp_element_of(IN_load(ivec2(column, at.y)), slot, IN_LANES);
#endif
    bool misses = qp_misses(p.x, IN_view.z, IN_EDGE_X) || qp_misses(p.y, IN_view.w, IN_EDGE_Y);
    return misses ? vec4(IN_fill) : value;
}

// From here on, coordinates count from the piece's corner.

vec4 IN_at(ivec2 p) {
    return IN_element(p + IN_view.xy);
}

#if QP_NUMBER_FORM
// One lane of an element, from one texel.
float IN_number(ivec2 p, int lane) {
    p += IN_view.xy;
    ivec2 at = IN_folded(p);
    int index = at.x * IN_LANES + lane;
    int column = index / (4 / IN_PARTS), slot = index - column * (4 / IN_PARTS);
    vec4 texel = IN_texel(ivec2(column, at.y));
#if IN_ENCODING == QP_F32_BYTES
    float value = qp_decode_f32(texel);
#elif IN_ENCODING == QP_U16
    float value = qp_decode_u16(slot == 0 ? texel : texel.zwxy).x;
#elif IN_ENCODING == QP_U8
    float value = qp_lane_of(qp_decode_u8(texel), slot);
#else
    float value = qp_lane_of(texel, slot);
#endif
    bool misses = qp_misses(p.x, IN_view.z, IN_EDGE_X) || qp_misses(p.y, IN_view.w, IN_EDGE_Y);
    return misses ? IN_fill : value;
}

// Those lanes of an element that this invocation computes. Here that is one, repeated.
vec4 IN_own(ivec2 p) {
    return vec4(IN_number(p, qp_own_lane));
}
#elif !QP_USER
float IN_number(ivec2 p, int lane) {
    return qp_lane_of(IN_at(p), lane);
}

vec4 IN_own(ivec2 p) {
    return IN_at(p);
}
#endif

ivec2 IN_origin() {
    return ivec2(IN_view.x / IN_PER_QUAD, IN_view.y);
}

// A quad that is known to be inside.
vec4 IN_quad(ivec2 q) {
    return IN_load(q + IN_origin());
}

// A quad that may overhang to the right or below, where its value means nothing.
vec4 IN_clamped(ivec2 q) {
    ivec2 at = q + IN_origin(), last = IN_last_quad();
    return IN_load(ivec2(qp_min(at.x, last.x), qp_min(at.y, last.y)));
}

// Whether the quads from low to high are all whole and inside.
bool IN_holds(ivec2 low, ivec2 high) {
    ivec2 origin = IN_origin();
    return origin.x * IN_PER_QUAD == IN_view.x
        && all(greaterThanEqual(low + origin, ivec2(0)))
        && all(lessThan(high + origin, ivec2(IN_view.z / IN_PER_QUAD, IN_view.w)));
}

// A quad's worth of elements from p on, each with the border applied.
vec4 IN_spread(ivec2 p) {
#if IN_LANES == 1
    return vec4(IN_at(p).x, IN_at(p + ivec2(1, 0)).x, IN_at(p + ivec2(2, 0)).x, IN_at(p + ivec2(3, 0)).x);
#elif IN_LANES == 2
    return vec4(IN_at(p).xy, IN_at(p + ivec2(1, 0)).xy);
#else
    return IN_at(p);
#endif
}

// Any quad, with the border applied.
vec4 IN_bordered(ivec2 q) {
#if IN_LANES == 4
    return IN_at(q);
#elif IN_EDGE_X == QP_INSIDE || IN_EDGE_X == QP_CLAMP || IN_EDGE_X == QP_CONSTANT
    // These modes shift a view by whole quads, and find every lane in the nearest one.
    ivec2 at = q + IN_origin(), last = IN_last_quad();
    vec4 quad = IN_load(ivec2(qp_fold(at.x, last.x + 1, QP_CLAMP), qp_fold(at.y, IN_view.w, IN_EDGE_Y)));
#if IN_EDGE_X != QP_INSIDE
    int slot = at.x < 0 ? 0 : IN_view.z - 1 - last.x * IN_PER_QUAD;
    vec4 edge = IN_EDGE_X == QP_CONSTANT ? vec4(IN_fill) : qp_element_of(quad, slot, IN_LANES);
    quad = qp_first_lanes(at.x < 0 ? 0 : (IN_view.z - at.x * IN_PER_QUAD) * IN_LANES, quad, edge);
#endif
    return qp_misses(at.y, IN_view.w, IN_EDGE_Y) ? vec4(IN_fill) : quad;
#else
    if (IN_holds(q, q)) return IN_quad(q);
    return IN_spread(ivec2(q.x * IN_PER_QUAD, q.y));
#endif
}
