// The last step of a scan. Each group of SHARERS * RUN steps of a line is scanned by
// itself, and `carry` has the sum of all that comes before the group.
//
// A step is a quad of a row, or one row of a column of quads. An invocation scans RUN
// of them in its registers, and learns through shared memory what came before those.
//
// Shared    16 * THREADS bytes
// Dispatch  one workgroup for each group of eight lines. A piece starts where a group does.

// 1 or 0: whether an element counts in its own sum, and whether there is a carry.
uniform ivec2 switches;

// The elements of a quad that belong to one line.
#define PER_STEP (AXIS == 0 ? 4 / LANES : 1)

shared vec4 totals[SHARERS][LINES];

// Scans one quad. `total` is the sum so far, repeated for each element of a quad.
vec4 scanned(vec4 quad, inout vec4 total) {
    if (PER_STEP == 4) quad.yw += quad.xz;
    if (PER_STEP > 1) quad.zw += PER_STEP == 4 ? quad.yy : quad.xy;
    vec4 with_own = total + quad;

    // Subtracting each element again would lose digits, and turn an infinity into NaN.
    vec4 without_own = total;
    if (PER_STEP == 4) without_own.yzw = with_own.xyz;
    if (PER_STEP == 2) without_own.zw = with_own.xy;

    total = PER_STEP == 4 ? with_own.wwww : (PER_STEP == 2 ? with_own.zwzw : with_own);
    return switches.x == 1 ? with_own : without_own;
}

vec4 carried() {
#if AXIS == 0
    vec4 element = carry_at(ivec2(group_along, line_in_piece));
    return LANES == 4 ? element : qp_element_of(element, 0, LANES);
#else
    return carry_clamped(ivec2(line_in_piece, group_along));
#endif
}

void main() {
    int first = (group_along * SHARERS + own_share) * RUN;
    vec4 quads[RUN];
    for (int i = 0; i < RUN; i++) quads[i] = src_clamped(oriented(first + i, line_in_piece));
    vec4 before_group = switches.y == 1 ? carried() : vec4(0.0);

    vec4 total = vec4(0.0);
    for (int i = 0; i < RUN; i++) quads[i] = scanned(quads[i], total);
    totals[own_share][own_line] = total;
    memoryBarrierShared();
    barrier();

    vec4 before_run = vec4(0.0);
    for (int share = 0; share < own_share; share++) before_run += totals[share][own_line];
    for (int i = 0; i < RUN; i++)
        store(oriented(first + i, line_in_piece), before_group + (before_run + quads[i]));
}
