// A radix sort orders the keys by one byte of their ranks at a time, the lowest first.
// A workgroup takes a block of one line.

#define BLOCK (THREADS * RUN)
#define BYTES 256

// The length of a line, the blocks in it, and the lowest bit of the byte in hand.
uniform ivec3 sizes;

#define own_line (own_group / sizes.y)
#define block_in_line (own_group % sizes.y)

int block_start() {
    return own_line * sizes.x + block_in_line * BLOCK;
}

int block_length() {
    return min(BLOCK, sizes.x - block_in_line * BLOCK);
}

int byte_of(uint key) {
    return int(rank_of(key) >> uint(sizes.z)) & (BYTES - 1);
}

// The table counts each byte in each block. It is ordered by line, then by byte, then
// by block. So once it is scanned, it says where each block's keys of each byte go.
int table_entry(int byte) {
    return (own_line * BYTES + byte) * sizes.y + block_in_line;
}
