// A workgroup that works along eight neighbouring lines of an array.
//
// A texture lies in memory in small 2-D patches, so one line alone would use only a
// part of each. Adjacent invocations take adjacent lines, and SHARERS share each line.
//
// Defines   AXIS  0 for lines that are rows, and 1 for columns

#define LINES 8
#define SHARERS (THREADS / LINES)

layout(local_size_x = THREADS) in;

#define own_line (int(gl_LocalInvocationID.x) % LINES)
#define own_share (int(gl_LocalInvocationID.x) / LINES)
// The workgroup's place along the lines, and the invocation's line in the piece.
#define group_along int(gl_WorkGroupID[AXIS])
#define line_in_piece (int(gl_WorkGroupID[1 - AXIS]) * LINES + own_line)

ivec2 oriented(int along, int across) {
    return AXIS == 0 ? ivec2(along, across) : ivec2(across, along);
}
