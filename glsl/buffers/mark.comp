// The first step of a compaction. An invocation takes 32 elements of a row of the mask,
// and writes a bit for each that is kept, and how many that is.

layout(std430, binding = 0) writeonly buffer Marks { uint marks[]; };
layout(std430, binding = 1) writeonly buffer Counts { uint counts[]; };

void main() {
    ivec2 run = own_place();
    if (!is_in_piece(run * ivec2(32, 1))) return;

    uint bits = 0u;
    for (int i = 0; i < 8; i++) {
        // Only 0 and -0 have no bit set but the sign.
        uvec4 sizes = floatBitsToUint(src_clamped(ivec2(8 * run.x + i, run.y))) << 1u;
        uvec4 kept = min(sizes, 1u) << uvec4(0u, 1u, 2u, 3u);
        bits |= (kept.x | kept.y | kept.z | kept.w) << uint(4 * i);
    }
    int real = piece_size.x - 32 * run.x;
    if (real < 32) bits &= (1u << uint(real)) - 1u;

    marks[address_of(run)] = bits;
    counts[address_of(run)] = uint(bitCount(bits));
}
