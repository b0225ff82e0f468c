// Many steps in one pass. src/shader/user/patch.rs has a picture.
//
// A workgroup holds a patch of every array in its registers, and each invocation
// a few cells of that. Shared memory serves only to hand the rim of those cells
// to the neighbours, one channel at a time.
//
// Defines  QP_ACROSS, QP_DOWN   a workgroup's invocations
//          QP_THREADS           their product
//          QP_COLUMNS, QP_ROWS  an invocation's cells; the columns are whole quads
//          QP_RIM               the most cells that an invocation puts in shared memory
//          QP_SLACK             how far a neighbour's index may lie from one's own
//          QP_SHUFFLES          whether the driver has GL_NV_shader_thread_shuffle
//          QP_WRAPS             along which axes the arrays repeat

#define QP_CELLS (QP_COLUMNS * QP_ROWS)
#define QP_PATCH ivec2(QP_ACROSS * QP_COLUMNS, QP_DOWN * QP_ROWS)
// Cell i of an invocation, counted row by row.
#define QP_CELL(i) ivec2((i) % QP_COLUMNS, (i) / QP_COLUMNS)

layout(local_size_x = QP_THREADS) in;

// The steps to take, and the width of the rim that they spoil.
uniform int qp_steps;
uniform ivec2 qp_halo;

// One channel of every invocation's rim. An invocation at the patch's side has no
// neighbour there. It reads some other cell, or the slack, and only spoils the halo.
shared float qp_rims[QP_SLACK + QP_RIM * QP_THREADS + QP_SLACK];

// NVIDIA's cards run each 32 consecutive invocations as a warp, and a shuffle reads a
// register of another in that warp. It is one instruction, where shared memory takes a
// store and a load. And the less shared memory a workgroup has, the more run at once.
//
// QP_ACROSS divides 32, so a row of the patch lies within one warp. At the row's end a
// shuffle gives some other cell, which again only spoils the halo. The whole warp must
// make the call together, so it is made just after a barrier.
#if QP_SHUFFLES
#define QP_WARP 32u
float qp_from_left(float value) { return shuffleUpNV(value, 1u, QP_WARP); }
float qp_from_right(float value) { return shuffleDownNV(value, 1u, QP_WARP); }
#endif

int qp_thread;
// The patch's corner and this invocation's first cell, counted from the piece's corner.
ivec2 qp_corner;
ivec2 qp_first;
// The cell that is being computed. The compiler sees a constant here in each inlined call.
int qp_cell;
// What the bodies see as step_index.
int qp_step;

void qp_find_place() {
    qp_thread = int(gl_LocalInvocationID.x);
    qp_corner = ivec2(gl_WorkGroupID.xy) * (QP_PATCH - 2 * qp_halo) - qp_halo;
    qp_first = qp_corner + ivec2(qp_thread % QP_ACROSS, qp_thread / QP_ACROSS) * ivec2(QP_COLUMNS, QP_ROWS);
}

// Like step_index in single steps, it starts again from 0 where it would turn negative.
void qp_begin_step(int taken) {
    qp_step = int((uint(step_index) + uint(taken)) & 0x7fffffffu);
}

// Makes cell i the one that is being computed, and returns its position. Where
// the array wraps, a cell outside it is a true copy of one inside. Elsewhere its
// value is never used, and the nearest position keeps the body within its array.
ivec2 qp_enter_cell(int i) {
    ivec2 at = qp_base + qp_first + QP_CELL(i);
    ivec2 p = ivec2(qp_fold(at.x, out_size.x, QP_WRAPS.x ? QP_WRAP : QP_CLAMP),
                    qp_fold(at.y, out_size.y, QP_WRAPS.y ? QP_WRAP : QP_CLAMP));
    qp_cell = i;
    qp_here = p - qp_base;
    return p;
}

// Cell i of result number `index`. The generator defines it, after the bodies.
vec4 qp_result(int index, int i);

// The quad of a result that starts at cell i.
vec4 qp_result_quad(int index, int i) {
#if QP_LANES == 1
    return vec4(qp_result(index, i).x, qp_result(index, i + 1).x, qp_result(index, i + 2).x, qp_result(index, i + 3).x);
#elif QP_LANES == 2
    return vec4(qp_result(index, i).xy, qp_result(index, i + 1).xy);
#else
    return qp_result(index, i);
#endif
}

#define QP_EMIT(image, unit) QP_STORE(image, q, qp_result_quad(QP_FIRST_OUTPUT + unit, i))

void qp_store_quad(int quad) {
    int i = quad * QP_PER_QUAD;
    ivec2 at = qp_first + QP_CELL(i), in_patch = at - qp_corner;
    if (any(lessThan(in_patch, qp_halo)) || any(greaterThanEqual(in_patch, QP_PATCH - qp_halo))) return;
    ivec2 q = ivec2(at.x / QP_PER_QUAD, at.y);
    QP_EACH_IMAGE(QP_EMIT)
}

#define QP_STORE_QUAD(quad) qp_store_quad(quad);

// Stores all but the halo.
void qp_store_results() {
    QP_EACH_OWN_QUAD(QP_STORE_QUAD)
}
