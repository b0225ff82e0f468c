// Copies floats from an array to a buffer. With PLACES, each one's place in its line
// follows, `count` words further on.
//
// An invocation takes four elements, but not one quad: adjacent invocations take
// adjacent elements, so that they write adjacent words.

layout(std430, binding = 0) writeonly buffer Words { uint words[]; };

uniform int count;
uniform int line_length;

void main() {
    float values[4];
    for (int turn = 0; turn < 4; turn++) values[turn] = src_at(place_in_turn(turn, 4)).x;
    for (int turn = 0; turn < 4; turn++) {
        ivec2 p = place_in_turn(turn, 4);
        if (!is_in_piece(p)) continue;
        int at = address_of(p);
        words[at] = floatBitsToUint(values[turn]);
#if PLACES
        words[count + at] = uint(at % line_length);
#endif
    }
}
