// Transforms whole lines in one pass: all the rounds of a Stockham FFT, which
// `src/ops/fft/rounds.rs` explains.
//
// A team of invocations holds a line in its registers, up to 16 quads each. In a
// round each member does a few butterflies: DFTs of `radix` quads. Between two rounds
// the team deals its quads out anew, through shared memory.
//
// A quad is two complex numbers, and all arithmetic is on both at once. Down the
// columns they belong to two lines. Along a row they are neighbours, which go through
// neighbouring butterflies; see `regroup`. Lengths and positions here count quads.
//
// Inputs    src
//           twiddles  at r * span + k, the factor for input r of butterfly k of a span
// Defines   AXIS      that of a line
//           QUADS     in a line
//           LINES     in a workgroup
//           THREADS   LINES * TEAM
//           ROUNDS    2 to 6, with the radices RADIX_0 to RADIX_5
// Shared    4 * LINES * PADDED(QUADS) bytes
// Dispatch  one workgroup for each LINES rows, or LINES columns of quads

#define TEAM (THREADS / LINES)
#define HELD 16

layout(local_size_x = THREADS) in;

// For each round, from HELD * round on, the powers of exp(-2 pi i / radix).
uniform vec2 roots[HELD * ROUNDS];
// Multiplies the two parts of each result. The inverse is the conjugate of the transform of the
// conjugate, so for it the second is negative, and the inputs take that sign too.
uniform vec2 gain;

// The first round writes 16 quads apart. A gap after every 16 puts those in different banks.
#define PADDED(position) ((position) + ((position) >> 4))
// One of each quad's four numbers. With room for two, an H200 takes a third longer.
shared float cells[PADDED(QUADS) * LINES];

// Quad i is input, or output, i % radix of this member's butterfly number i / radix.
vec4 held[HELD];
// The butterfly in hand.
vec4 v[HELD];
int line_in_group;
int member;

// A radix, a span and a round's number are constants in each inlined call. So all loops unroll,
// and the arrays become registers.

vec4 times_i(vec4 x) {
    return vec4(-x.y, x.x, -x.w, x.z);
}

vec4 times(vec4 x, vec4 w) {
    return x * w.xxzz + times_i(x) * w.yyww;
}

void dft_4(inout vec4 a, inout vec4 b, inout vec4 c, inout vec4 d) {
    vec4 even_sum = a + c;
    vec4 even_difference = a - c;
    vec4 odd_sum = b + d;
    vec4 odd_difference = times_i(b - d);
    a = even_sum + odd_sum;
    b = even_difference - odd_difference;
    c = even_sum - odd_sum;
    d = even_difference + odd_difference;
}

// As a square of 4 by 4: down its columns, a root for each entry, along its rows, and transposed.
void dft_16(int first_root) {
    for (int i = 0; i < 4; i++) dft_4(v[i], v[4 + i], v[8 + i], v[12 + i]);
    for (int i = 0; i < 16; i++) {
        int power = (i / 4) * (i % 4);
        if (power > 0) v[i] = times(v[i], roots[first_root + power].xyxy);
    }
    for (int i = 0; i < 4; i++) dft_4(v[4 * i], v[4 * i + 1], v[4 * i + 2], v[4 * i + 3]);
    vec4 square[16] = v;
    for (int i = 0; i < 16; i++) v[i] = square[i % 4 * 4 + i / 4];
}

// By the definition. Inputs r and radix - r have conjugate roots, and so have outputs q and
// radix - q. Taking each pair together leaves a quarter of the products.
void dft_any(int radix, int first_root) {
    vec4 x[HELD] = v;
    for (int q = 0; q <= radix / 2; q++) {
        vec4 by_cosines = x[0];
        vec4 by_sines = vec4(0.0);
        // The middle input has no partner, and its root is 1 or -1.
        if (radix % 2 == 0) by_cosines += q % 2 == 0 ? x[radix / 2] : -x[radix / 2];
        for (int r = 1; r < (radix + 1) / 2; r++) {
            vec2 root = roots[first_root + q * r % radix];
            by_cosines += root.x * (x[r] + x[radix - r]);
            by_sines += root.y * (x[r] - x[radix - r]);
        }
        bool is_paired = q > 0 && 2 * q < radix;
        v[q] = is_paired ? by_cosines + times_i(by_sines) : by_cosines;
        if (is_paired) v[(radix - q) % HELD] = by_cosines - times_i(by_sines);
    }
}

// Multiplies the inputs of butterfly k of a span by their factors.
void twiddle(int radix, int span, int k) {
    vec4 w[HELD];
    for (int r = 1; r < radix; r++) {
        // A product is cheaper than a fetch, so only the powers of two are fetched. The others
        // shed their lowest bit: factor 14 is factor 12 times factor 2.
        int low = r & -r;
        if (low == r) {
            w[r] = twiddles_quad(ivec2(r * span + k, 0));
            // Two columns have the same factors. Told so, the compiler works them out once.
            if (AXIS == 1) w[r].zw = w[r].xy;
        } else {
            w[r] = times(w[r - low], w[low]);
        }
        v[r] = times(v[r], w[r]);
    }
}

// Along a row, the first round's two butterflies a and b each fill `radix` adjacent elements.
// With a radix of 4, the quads a0 b0, a1 b1, a2 b2, a3 b3 become a0 a1, a2 a3, b0 b1, b2 b3.
// In later rounds the outputs of neighbouring butterflies are neighbours.
void regroup(int radix) {
    vec4 x[HELD] = v;
    for (int i = 0; i < radix / 2; i++) {
        v[i] = vec4(x[2 * i].xy, x[2 * i + 1].xy);
        v[radix / 2 + i] = vec4(x[2 * i].zw, x[2 * i + 1].zw);
    }
}

// How many butterflies a member does in a round, at most.
#define SHARE(radix) ((QUADS / (radix) + TEAM - 1) / TEAM)

// The number in the line of the butterfly that held quad i belongs to.
int butterfly(int radix, int i) {
    return i / radix * TEAM + member;
}

// Whether there is such a butterfly. Only the last of a share may be missing.
bool is_held(int radix, int i) {
    bool is_held_by_all = (i / radix + 1) * TEAM <= QUADS / radix;
    return is_held_by_all || butterfly(radix, i) < QUADS / radix;
}

// Where in the line held quad i comes from: the place of its butterfly, and its offset from there.
ivec2 source(int radix, int i) {
    return ivec2(butterfly(radix, i), i % radix * (QUADS / radix));
}

// Where it goes to, in the same way.
ivec2 destination(int radix, int span, int i) {
    int j = butterfly(radix, i);
    return ivec2(j / span * span * radix + j % span, i % radix * span);
}

int cell_of(ivec2 position) {
    // With a power of two the place and the offset share no bits, and can be padded apart.
    // The offset then stays a constant, and one register addresses a whole butterfly.
    bool is_power_of_two = (QUADS & (QUADS - 1)) == 0;
    int apart = PADDED(position.x) + PADDED(position.y);
    int together = PADDED(position.x + position.y);
    return (is_power_of_two ? apart : together) * LINES + line_in_group;
}

ivec2 in_piece(ivec2 position) {
    int along = position.x + position.y;
    int line = int(gl_WorkGroupID[1 - AXIS]) * LINES + line_in_group;
    return AXIS == 0 ? ivec2(along, line) : ivec2(line, along);
}

void load_line(int radix) {
    for (int i = 0; i < SHARE(radix) * radix; i++) {
        held[i] = src_clamped(in_piece(source(radix, i))) * vec2(1.0, sign(gain.y)).xyxy;
    }
}

void store_line(int radix, int span) {
    for (int i = 0; i < SHARE(radix) * radix; i++) {
        if (is_held(radix, i)) store(in_piece(destination(radix, span, i)), gain.xyxy * held[i]);
    }
}

void do_butterflies(int number, int radix, int span) {
    for (int i = 0; i < SHARE(radix); i++) {
        for (int r = 0; r < radix; r++) v[r] = held[i * radix + r];
        // The first round's factors are all 1.
        if (number > 0) twiddle(radix, span, butterfly(radix, i * radix) % span);
        if (radix == 16) {
            dft_16(HELD * number);
        } else {
            dft_any(radix, HELD * number);
        }
        if (AXIS == 0 && number == 0) regroup(radix);
        for (int r = 0; r < radix; r++) held[i * radix + r] = v[r];
    }
}

void wait_for_all() {
    memoryBarrierShared();
    barrier();
}

// Hands the outputs of one round to the members whose inputs they are in the next.
void deal(int radix, int span, int next_radix) {
    for (int lane = 0; lane < 4; lane++) {
        for (int i = 0; i < SHARE(radix) * radix; i++) {
            if (is_held(radix, i)) cells[cell_of(destination(radix, span, i))] = held[i][lane];
        }
        wait_for_all();
        for (int i = 0; i < SHARE(next_radix) * next_radix; i++) {
            // A missing butterfly is computed all the same, from any cell, and then dropped.
            held[i][lane] = cells[is_held(next_radix, i) ? cell_of(source(next_radix, i)) : 0];
        }
        wait_for_all();
    }
}

// The length of the transforms that are finished before each round. Along a row, it is only
// after the first round that they fill whole quads.
#define SPAN_1 (AXIS == 0 ? RADIX_0 / 2 : RADIX_0)
#define SPAN_2 (SPAN_1 * RADIX_1)
#define SPAN_3 (SPAN_2 * RADIX_2)
#define SPAN_4 (SPAN_3 * RADIX_3)
#define SPAN_5 (SPAN_4 * RADIX_4)

void do_round(int number, int radix, int span, int next_radix) {
    do_butterflies(number, radix, span);
    if (number + 1 < ROUNDS) {
        deal(radix, span, next_radix);
    } else {
        store_line(radix, span);
    }
}

void main() {
    // Adjacent invocations take adjacent lines, since a texture lies in memory in small 2-D blocks.
    line_in_group = int(gl_LocalInvocationID.x % uint(LINES));
    member = int(gl_LocalInvocationID.x / uint(LINES));

    load_line(RADIX_0);
    do_round(0, RADIX_0, 1, RADIX_1);
    do_round(1, RADIX_1, SPAN_1, RADIX_2);
#if ROUNDS > 2
    do_round(2, RADIX_2, SPAN_2, RADIX_3);
#endif
#if ROUNDS > 3
    do_round(3, RADIX_3, SPAN_3, RADIX_4);
#endif
#if ROUNDS > 4
    do_round(4, RADIX_4, SPAN_4, RADIX_5);
#endif
#if ROUNDS > 5
    do_round(5, RADIX_5, SPAN_5, 1);
#endif
}
