// The last step of a scan. Each element adds up what comes before it in its group of
// GROUP neighbours, and `carry` has the sum of all that comes before the group.
// A piece starts where a group does.

// 1 for the axis of the lines, and 0 for the other.
uniform ivec2 along;
// 1 or 0: whether an element counts in its own sum, and whether there is a carry.
uniform ivec2 switches;

vec4 kernel(ivec2 p) {
    int place = along.x * p.x + along.y * p.y;
    int group = place / GROUP;
    int earlier = place - group * GROUP;

    vec4 sum = vec4(0.0);
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (i >= earlier + switches.x) break;
        sum += src_own(p + (i - earlier) * along);
    }
    return switches.y == 1 ? carry_own(p + (group - place) * along) + sum : sum;
}
