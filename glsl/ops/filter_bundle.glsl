// One axis of a separable correlation, for drivers with several render targets.
//
// A fragment sums RUN adjacent quads of a line from a window that slides through
// its registers, so each fetch serves them all.
//
// Uniforms  first    the offset of the first tap in elements, of either sign
//           taps     their number
//           weights  four taps to a vector
// Defines   AXIS     0 across, 1 down
//           PHASE    first modulo PER_QUAD, never negative

#define RUN (BUNDLE_X * BUNDLE_Y)
#define PER_QUAD (AXIS == 0 ? 4 / LANES : 1)
#define ALONG ivec2(1 - AXIS, AXIS)
// Four taps move the window by STEP quads, and KEPT stay in it.
#define STEP (4 / PER_QUAD)
#define KEPT (RUN - 1 + (PHASE + 2 * PER_QUAD - 2) / PER_QUAD)

uniform int first;
uniform int taps;
uniform vec4 weights[64];

vec4 window[KEPT + STEP];

float window_float(int i) {
    return window[i / 4][i % 4];
}

// Result r's quad moved by t taps. With constants, this only renames registers.
vec4 shifted(int r, int t) {
    int i = 4 * r + (PHASE + t) * STEP;
    return vec4(window_float(i), window_float(i + 1), window_float(i + 2), window_float(i + 3));
}

void add_tap(int t, float weight) {
#define ADD(r) results[r] += weight * shifted(r, t);
    EACH_RESULT(ADD)
}

void fetch(ivec2 q, int i, int end) {
    if (i < end) window[i] = src_bordered(q + i * ALONG);
}

// Adds `count` taps. The rest are skipped: a weight of zero would spread a NaN.
void slide(ivec2 q, vec4 weight, int count) {
#define FETCH_NEW(i) fetch(q, KEPT + i, KEPT + STEP);
    EACH_RESULT(FETCH_NEW)
    add_tap(0, weight.x);
    if (count > 1) add_tap(1, weight.y);
    if (count > 2) add_tap(2, weight.z);
    if (count > 3) add_tap(3, weight.w);
    for (int i = 0; i < KEPT; i++) window[i] = window[i + STEP];
}

void bundle(ivec2 q) {
    q += (first - PHASE) / PER_QUAD * ALONG;
#define START(i) results[i] = vec4(0.0); fetch(q, i, KEPT);
    EACH_RESULT(START)
    fetch(q, RUN, KEPT);

    // The last one to four taps are always left over, so only they are tested.
    int whole = (taps - 1) / 4;
    for (int i = 0; i < whole; i++) slide(q + i * STEP * ALONG, weights[i], 4);
    slide(q + whole * STEP * ALONG, weights[whole], taps - 4 * whole);
}
