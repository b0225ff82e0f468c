// Copies words from a buffer to an array, a quad to an invocation. They are the bits
// of floats or, with WHOLE, whole numbers, which get a digit for each lane.

layout(std430, binding = 0) readonly buffer Words { uint words[]; };

uniform int radix;

void main() {
    ivec2 q = own_place();
    vec4 quad = vec4(0.0);
    for (int slot = 0; slot < 4 / LANES; slot++) {
        // A padding lane repeats the last real element.
        ivec2 p = min(ivec2(4 / LANES * q.x + slot, q.y), piece_size - 1);
        uint word = words[address_of(p)];
#if LANES == 2
        quad[2 * slot] = float(word / uint(radix));
        quad[2 * slot + 1] = float(word % uint(radix));
#else
        quad[slot] = WHOLE == 1 ? float(word) : uintBitsToFloat(word);
#endif
    }
    store(q, quad);
}
