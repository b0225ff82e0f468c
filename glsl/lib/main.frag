// A portable body as a fragment shader: each fragment writes one texel.

QP_VARYING vec2 qp_position;

#if QP_LEGACY
#define QP_COLOR(i) gl_FragColor
#else
#if __VERSION__ >= 300
layout(location = 0)
#endif
out vec4 qp_colors[QP_OUTPUTS];
#define QP_COLOR(i) qp_colors[i]
#endif

#define QP_EMIT(i) QP_COLOR(i) = QP_TEXEL(qp_q, qp_quads[i], qp_part);
#define QP_TAKE_OWN(i) qp_quads[i] = QP_LANES == 1 ? qp_values[i].xxxx : qp_values[i].xyxy;

void main() {
    ivec2 qp_texel = ivec2(qp_position);
    ivec2 qp_q = ivec2(qp_texel.x / QP_PARTS, qp_texel.y);
    int qp_part = qp_texel.x - qp_q.x * QP_PARTS;
    qp_spot.x = 0;
    qp_preload(qp_q);
#if QP_ELEMENT_FORM && QP_PARTS == 4 && QP_LANES < 4
    // This texel holds a single number, so its neighbours need not be computed.
    qp_run(qp_q, qp_part / QP_LANES);
    QP_EACH_OUTPUT(QP_TAKE_OWN)
#else
    qp_evaluate(qp_q);
#endif
    QP_EACH_OUTPUT(QP_EMIT)
}
