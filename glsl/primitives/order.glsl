// How positions and values are ordered.

// In row order.
bool is_before(ivec2 a, ivec2 b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

// 1 for a NaN, which no comparison claims, and 0 for a number. The compiler cannot
// see that INFINITY is one, and so cannot take the comparison for granted.
float nan_flag(float value) {
    return abs(value) <= INFINITY ? 0.0 : 1.0;
}

// Above 0 if a is the greater, below 0 if b is, and 0 for a tie. A NaN is greater
// than every number, and ties with another.
float compare(float a, float b) {
    float of_numbers = a < b ? -1.0 : (b < a ? 1.0 : 0.0);
    return 2.0 * (nan_flag(a) - nan_flag(b)) + of_numbers;
}
