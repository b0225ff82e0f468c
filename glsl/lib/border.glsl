// Border modes along one axis. `edge` is always a constant, so only one
// branch is compiled.

#define QP_INSIDE 0
#define QP_CLAMP 1
#define QP_REFLECT 2
#define QP_MIRROR 3
#define QP_WRAP 4
#define QP_CONSTANT 5

// i modulo n, never negative. Old drivers divide integers as floats, and the
// dialects round a negative quotient either way, so it may be off by one.
int qp_mod(int i, int n) {
    int rest = i - i / n * n;
    return rest < 0 ? rest + n : (rest >= n ? rest - n : rest);
}

// The same, for the n of a texture. No GPU divides integers, and imitating it
// takes much code. A float's quotient may be off by 128; a second one mends that.
int qp_wrap(int i, int n) {
    i -= int(float(i) / float(n)) * n;
    i -= int(floor(float(i) / float(n))) * n;
    return i < 0 ? i + n : (i >= n ? i - n : i);
}

// The element of an axis of n that position i reads.
int qp_fold(int i, int n, int edge) {
    if (edge != QP_REFLECT && edge != QP_MIRROR && edge != QP_WRAP)
        return qp_min(qp_max(i, 0), n - 1);
#ifdef QP_NEAR_BORDERS
    // No read that matters lies more than one element outside, so nothing need be divided.
    if (edge == QP_WRAP) return i < 0 ? n - 1 : (i >= n ? 0 : i);
    if (edge == QP_MIRROR) i = i < 0 ? 1 : (i >= n ? n - 2 : i);
    return qp_min(qp_max(i, 0), n - 1);
#else
    int period = edge == QP_WRAP ? n : (edge == QP_REFLECT ? 2 * n : qp_max(2 * n - 2, 1));
    int at = qp_wrap(i, period);
    return at < n ? at : (edge == QP_REFLECT ? period - 1 - at : period - at);
#endif
}

// Whether position i reads the constant instead.
bool qp_misses(int i, int n, int edge) {
    return edge == QP_CONSTANT && (i < 0 || i >= n);
}
