// Short names for the built-in ops, which share no scope with a user's code.

#define LANES QP_LANES
#define piece_size qp_piece.zw
#define piece_quads qp_piece_quads
#define store qp_store
#define store_part qp_store_part
#define results qp_quads
#define EACH_RESULT(F) QP_EACH_OUTPUT(F)
#define INFINITY qp_special.x

// A second output: a body in element form assigns to the first, and a workgroup calls the other.
#define second_element qp_values[1]
#if QP_COMPUTE && QP_OUTPUTS > 1
void store_second(ivec2 q, vec4 quad) {
    QP_STORE(qp_image1, q, quad)
}
#endif

#if !defined(GL_ES) && __VERSION__ >= 400
#define MAD(a, b, c) fma(a, b, c)
#else
#define MAD(a, b, c) ((a) * (b) + (c))
#endif

// Compilers unroll a loop whose bound is 32 or less, or whose `break` they can
// foresee, and a shader can then be too long. A loop that must stay one runs to
// this bound, and adds this zero to the count at which it leaves.
#define NOT_UNROLLED 36
#define hidden_zero qp_min(qp_piece.z, 0)

// An element whose lanes come from a function `float f(ivec2 p, int lane)`.
#if QP_NUMBER_FORM
#define BY_LANE(f, p) vec4(f(p, qp_own_lane))
#else
#define BY_LANE(f, p) vec4(f(p, 0), f(p, 1), f(p, 2), f(p, 3))
#endif

// The column and row of element `index`, in rows of `width`. It is exact up to 2^21.
// A GPU divides in floats, and the quotient may be off by one.
ivec2 place_of(int index, int width) {
    int row = int(float(index) / float(width));
    int column = index - row * width;
    int excess = column < 0 ? -1 : (column >= width ? 1 : 0);
    return ivec2(column - excess * width, row + excess);
}

#if QP_ELEMENT_FORM
vec4 kernel(ivec2 p);

void qp_element(ivec2 p) {
    qp_values[0] = kernel(p);
}
#elif QP_QUAD_FORM
vec4 quad(ivec2 q);

void qp_evaluate(ivec2 q) {
    qp_quads[0] = quad(q);
}
#elif QP_BUNDLE_FORM
void bundle(ivec2 q);

void qp_evaluate(ivec2 q) {
    bundle(q * ivec2(BUNDLE_X, BUNDLE_Y));
}
#endif

#define qp_preload(q)
