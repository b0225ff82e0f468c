// Adds each value to the cell that its key names, a quad of values to an invocation.
//
// Few cells come in several copies, among which the invocations are dealt out. Fewer
// then wait for the same word, and no sum is as long a chain of roundings.
//
// Defines   DIGITS  1 or 2

layout(std430, binding = 0) buffer Sums { float sums[]; };

uniform int radix;
// How many copies there are, and the cells in each.
uniform ivec2 copies;

void main() {
    ivec2 q = own_place();
    vec4 values = src_clamped(q);
#if DIGITS == 1
    ivec4 cells = ivec4(keys_clamped(q));
#else
    ivec4 left = ivec4(keys_clamped(ivec2(2 * q.x, q.y)));
    ivec4 right = ivec4(keys_clamped(ivec2(2 * q.x + 1, q.y)));
    ivec4 cells = ivec4(left.xz, right.xz) * radix + ivec4(left.yw, right.yw);
#endif
    cells += (q.x + q.y * piece_quads.x) % copies.x * copies.y;
    for (int lane = 0; lane < 4; lane++)
        if (is_in_piece(ivec2(4 * q.x + lane, q.y))) atomicAdd(sums[cells[lane]], values[lane]);
}
