// The last step of a compaction. An invocation takes one quad, and writes those of its
// elements that are marked or, with WHOLE, their numbers.

layout(std430, binding = 0) readonly buffer Marks { uint marks[]; };
// For each run of 32 elements, how many are kept before it.
layout(std430, binding = 1) readonly buffer Starts { uint starts[]; };
layout(std430, binding = 2) writeonly buffer Kept { uint kept[]; };

// The number of the piece's first element, and what each row adds to it.
uniform ivec2 numbers;

void main() {
    ivec2 q = own_place();
    if (!is_in_piece(q * ivec2(4, 1))) return;
#if WHOLE
    uvec4 words = uint(numbers.x + q.y * numbers.y + 4 * q.x) + uvec4(0u, 1u, 2u, 3u);
#else
    uvec4 words = floatBitsToUint(src_quad(q));
#endif

    int run = address_of(ivec2(q.x / 8, q.y));
    uint bits = marks[run], first_bit = uint(4 * (q.x % 8));
    int to = int(starts[run]) + bitCount(bits & ((1u << first_bit) - 1u));
    for (int lane = 0; lane < 4; lane++)
        if ((bits >> first_bit >> uint(lane) & 1u) == 1u) kept[to++] = words[lane];
}
