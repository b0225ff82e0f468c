// Watches over a kernel's loops, and keeps what the checking mode finds.

// The first fault, which src/kernel/fault.rs reads. Its x is one of:
//   0                      none
//   QP_TOO_MANY_TURNS      y is the loop's line, or 0 if the driver cut it short
//   QP_STUCK               y is the line of a loop that would never end
//   1 + an input's index   that input was read outside its window, at offsets yz
#define QP_TOO_MANY_TURNS (-1)
#define QP_STUCK (-2)
vec4 qp_fault;

// The turns so far. A float, since an int of ES 2.0 may end at 65,535.
float qp_turns;

void qp_report(int what, int a, int b) {
    if (qp_fault.x == 0.0) qp_fault = vec4(what, a, b, 0);
}

// False, though no compiler can tell: no position is negative, and no output is
// empty. A uniform alone would not do, since zink compiles those in.
bool qp_never() {
#if QP_RAW
    return int(gl_WorkGroupID.x) + out_size.x == 0;
#else
    return qp_base.y + qp_here.y == -1;
#endif
}

// Ends a loop whose condition holds, and which has nothing to change that.
bool qp_stuck(int line) {
    qp_report(QP_STUCK, line, 0);
    return true;
}

// Whether the loop on this line should stop. A raw kernel's never does, since
// the rest of its workgroup may be waiting at a barrier.
bool qp_turn(int line) {
    qp_turns += 1.0;
    if (qp_turns <= float(QP_MAX_TURNS)) return false;
    qp_report(QP_TOO_MANY_TURNS, line, 0);
    return QP_RAW == 0 || qp_never();
}

#if QP_CANARY
// Once an invocation has used up its 65,535 turns, llvmpipe ends each loop after
// its first turn. So this loop, the canary, returns from its second or third if
// all is well, and otherwise falls through.
//
// It must stay a loop to show that. So its bound is too high to unroll, and the
// turn on which it leaves depends on `position`. A uniform would not do, since
// zink compiles those in.
bool qp_cut_short(int position) {
    for (int i = 0; i < 1024; i++) {
        if (i > (position == 1 ? 1 : 0)) return false;
    }
    return true;
}
#else
bool qp_cut_short(int position) { return false; }
#endif
