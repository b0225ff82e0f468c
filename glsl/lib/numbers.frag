// A body in number form as a fragment shader: each fragment computes one number,
// and writes it as the four bytes of its texel.
//
// This is the smallest that a shader can be. The other forms compute a quad, and
// so have four times the code; with RGBA8 storage they then keep one number of it.

QP_VARYING vec2 qp_position;

#if QP_LEGACY
#define qp_color gl_FragColor
#else
out vec4 qp_color;
#endif

void main() {
    ivec2 texel = ivec2(qp_position);
    ivec2 p = ivec2(texel.x / LANES, texel.y);
    int lane = texel.x - p.x * LANES;
#if LANES > 1
    qp_own_lane = lane;
#endif
    float value = number(p, lane);
#if QP_SCALED
    value *= qp_factors.x;
#endif
#if QP_ACCUMULATES
    value += qp_factors.y * qp_earlier_number(p, lane);
#endif
    qp_color = qp_encode_f32(value);
}
