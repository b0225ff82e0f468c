// One step of a network over records, whose first KEYS channels are their key.
//
// To sort, the two of a pair change places if they are out of order. Each works that
// out for itself, since a fragment writes only its own texel. With ADDS, a record
// instead adds its partner's value to its own if their keys are equal.

// 1 for each axis that counts towards a position in a line.
uniform ivec2 counted;
// From xy on, an element has a partner behind it. Before zw, it has one ahead.
uniform ivec4 paired;

// Reads both records, and compares their keys.
float read_pair(ivec2 p, ivec2 partner, out vec4 mine, out vec4 theirs) {
    float order = 0.0;
#if QP_NUMBER_FORM && LANES > 1
    // One turn for each key, and a last one for the lane to write. So the code that
    // decodes a number, which is long, is here just twice.
    for (int turn = 0; turn < NOT_UNROLLED; turn++) {
        int lane = turn < KEYS ? turn : qp_own_lane;
        mine = vec4(src_number(p, lane));
        theirs = vec4(other_number(partner, lane));
        if (turn >= KEYS + hidden_zero) break;
        if (order == 0.0) order = compare(mine.x, theirs.x);
    }
#else
    mine = src_own(p);
    theirs = other_own(partner);
    for (int key = 0; key < KEYS; key++)
        if (order == 0.0) order = compare(mine[key], theirs[key]);
#endif
    return order;
}

vec4 kernel(ivec2 p) {
    bool ahead = looks_ahead(p);
    vec4 mine, theirs;
    float order = read_pair(p, partner_of(p, ahead), mine, theirs);
    bool is_paired = is_before(p * counted, ahead ? paired.zw : paired.xy) == ahead;
#if ADDS
    return is_paired && order == 0.0 ? qp_first_lanes(KEYS, mine, mine + theirs) : mine;
#else
    return is_paired && (ahead ? order : -order) > 0.0 ? theirs : mine;
#endif
}
