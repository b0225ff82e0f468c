// The bits of a float as an unsigned rank, which is greater where the float is.
// -0 ties with 0, and every NaN has the highest rank of all.
#define RANK_OF_ZERO 0x80000000u
#define RANK_OF_NAN 0xffffffffu

uint rank_of(uint bits) {
    const uint BITS_OF_INFINITY = 0x7f800000u;
    uint size = bits & 0x7fffffffu;
    if (size > BITS_OF_INFINITY) return RANK_OF_NAN;
    return size == bits ? RANK_OF_ZERO + size : RANK_OF_ZERO - size;
}

float float_of(uint rank) {
    return uintBitsToFloat(rank >= RANK_OF_ZERO ? rank - RANK_OF_ZERO : (RANK_OF_ZERO - rank) | RANK_OF_ZERO);
}
