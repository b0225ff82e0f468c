// A workgroup that works on a rectangle of an array, and on buffers.
//
// Adjacent invocations go down before they go across, since a texture lies in memory
// in small 2-D patches. An array with few rows gets workgroups of fewer.

layout(local_size_x = THREADS) in;

// A workgroup has 2^row_bits rows.
uniform int row_bits;
// Element p of the piece belongs to word number x + p.x * y + p.y * z.
uniform ivec3 addresses;

#define thread int(gl_LocalInvocationID.x)
#define threads_across (THREADS >> row_bits)

// The invocation's place among all those of the dispatch.
ivec2 own_place() {
    ivec2 in_group = ivec2(thread >> row_bits, thread & ((1 << row_bits) - 1));
    return ivec2(gl_WorkGroupID.xy) * ivec2(threads_across, 1 << row_bits) + in_group;
}

// The same, where a workgroup takes several runs of a row by turns.
ivec2 place_in_turn(int turn, int turns) {
    return own_place() + ivec2((int(gl_WorkGroupID.x) * (turns - 1) + turn) * threads_across, 0);
}

int address_of(ivec2 p) {
    return addresses.x + p.x * addresses.y + p.y * addresses.z;
}

bool is_in_piece(ivec2 p) {
    return all(lessThan(p, piece_size));
}
