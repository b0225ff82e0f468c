// Each element of the output stands for a group of neighbours in a line of the input.

// 1 for the axis of the lines, and 0 for the other.
uniform ivec2 along;
// The elements in a group, and those from the piece's first group to the line's end.
uniform ivec2 lengths;

ivec2 group_start(ivec2 p) {
    return p + along * p * (lengths.x - 1);
}

// The last group of a line may be short. None is longer than NOT_UNROLLED.
int group_length(ivec2 start) {
    return qp_min(lengths.x, lengths.y - (along.x * start.x + along.y * start.y));
}
