// What a raw compute kernel has in place of a return value. Its own `main` has
// the body's prefix, as all its names do. So ours can call it, and look at its
// loops afterwards.

layout(local_size_x = QP_SIZE_X, local_size_y = QP_SIZE_Y, local_size_z = QP_SIZE_Z) in;

// The image has a quad for each element, so no two stores share a texel.
void qp_put(ivec2 p, vec4 value) {
    if (any(lessThan(p, ivec2(0))) || any(greaterThanEqual(p, out_size))) return;
    for (int part = 0; part < QP_PARTS; part++) {
        imageStore(qp_image0, ivec2(p.x * QP_PARTS + part, p.y), qp_encode(value, part, QP_ENCODING));
    }
}

void BODY_store(ivec2 p, QP_OUT_TYPE value) {
    qp_put(p, qp_widen(value));
}

void BODY_main();

#define QP_STORE_SENTINEL(image, unit) imageStore(image, ivec2(0), QP_SENTINEL);

void main() {
    // One workgroup by itself might take on the work of all, so the kernel is not run for this.
    if (qp_wants_sentinel) {
        QP_EACH_IMAGE(QP_STORE_SENTINEL)
        return;
    }
#if QP_OUTPUTS == 1
    BODY_main();
#else
    // The second image is one element, for a fault of any invocation.
    qp_fault = vec4(0.0);
    qp_turns = 0.0;
    BODY_main();
    if (qp_cut_short(int(gl_WorkGroupID.x))) qp_report(QP_TOO_MANY_TURNS, 0, 0);
    if (qp_fault.x == 0.0) return;
    for (int part = 0; part < QP_PARTS; part++) {
        imageStore(qp_image1, ivec2(part, 0), qp_encode(qp_fault, part, QP_ENCODING));
    }
#endif
}
