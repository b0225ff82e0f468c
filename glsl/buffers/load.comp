// Copies floats from an array to a buffer, a quad to an invocation. With PLACES,
// each one's place in its line follows, `count` words further on.

layout(std430, binding = 0) writeonly buffer Words { uint words[]; };

uniform int count;
uniform int line_length;

void main() {
    ivec2 q = own_place();
    vec4 quad = src_clamped(q);
    for (int lane = 0; lane < 4; lane++) {
        ivec2 p = ivec2(4 * q.x + lane, q.y);
        if (!is_in_piece(p)) return;
        int at = address_of(p);
        words[at] = floatBitsToUint(quad[lane]);
#if PLACES
        words[count + at] = uint(at % line_length);
#endif
    }
}
