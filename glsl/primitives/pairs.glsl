// One step of a network pairs each element with one a fixed distance ahead of it or
// behind it. Runs of elements that look ahead alternate with runs that look behind.

// A position's place in that cycle of two runs is dot(p, xy) + z, times w. The second
// half of each cycle looks behind.
uniform vec4 cycle;
// xy: where the partner ahead lies. zw: the left and right ends of a folded line's rows.
uniform ivec4 jump;

bool looks_ahead(ivec2 p) {
    return fract((dot(vec2(p), cycle.xy) + cycle.z) * cycle.w) < 0.5;
}

ivec2 partner_of(ivec2 p, bool ahead) {
    ivec2 at = ahead ? p + jump.xy : p - jump.xy;
    // Past the end of a row, a folded line goes on in the next.
    int turn = at.x < jump.z ? -1 : (at.x >= jump.w ? 1 : 0);
    return at + turn * ivec2(jump.z - jump.w, 1);
}
