// The bits of a float as an unsigned rank, which is greater where the float is.
// -0 ties with 0, and every NaN has the highest rank of all.
#define RANK_OF_ZERO 0x80000000u

uint rank_of(uint bits) {
    const uint BITS_OF_INFINITY = 0x7f800000u;
    uint size = bits & 0x7fffffffu;
    // Each of these has all its bits set, or none. Branches would take a tenth longer.
    uint negative = uint(int(bits) >> 31);
    uint nan = uint(int(BITS_OF_INFINITY - size) >> 31);
    uint signed_size = (size ^ negative) - negative;
    return (RANK_OF_ZERO + signed_size) | nan;
}

float float_of(uint rank) {
    return uintBitsToFloat(rank >= RANK_OF_ZERO ? rank - RANK_OF_ZERO : (RANK_OF_ZERO - rank) | RANK_OF_ZERO);
}
