// The functions of an expression that GLSL ES 1.00 lacks, or on which drivers
// disagree. They go before the expression's `kernel`, as a user's helpers would.
// The uniform `special` holds infinity and NaN, and classify.glsl has the tests for them.

// NaN if either is, and otherwise 0. A driver's function may drop a NaN, and its compiler
// may turn a comparison round, but arithmetic keeps it.
float nan_or_zero(float x, float y) {
    float zero = 1.0 / special.x;
    return zero / (1.0 + abs(x) + abs(y));
}

// `factor` if the first binary digit after the point of `digits` is 1, and otherwise 1.
float if_set(float factor, float digits) {
    return fract(digits) >= 0.5 ? factor : 1.0;
}

// For a whole y from 0 to 31. 13 is 1101 in binary, so x^13 = x^8 * x^4 * x.
float whole_power(float x, float y) {
    float x2 = x * x;
    float x4 = x2 * x2;
    float x8 = x4 * x4;
    float low = if_set(x, y * 0.5) * if_set(x2, y * 0.25) * if_set(x4, y * 0.125);
    return low * if_set(x8, y * 0.0625) * if_set(x8 * x8, y * 0.03125);
}

// GLSL's pow is undefined for a negative x, and for 0 to the power of 0. This
// one gives what C's does.
float power(float x, float y) {
    float size = pow(abs(x), y);
    if (x == 0.0 && y > 0.0) size = 0.0;
    if (x == 0.0 && y < 0.0) size = special.x;
    if (is_infinite(x) == 1.0) size = y > 0.0 ? special.x : 0.0;
    size += nan_or_zero(x, y);

    float result = size;
    if (x < 0.0 && fract(0.5 * y) == 0.5) result = -size;
    if (x < 0.0 && floor(y) != y && is_infinite(x) == 0.0) result = special.y;
    if (abs(x) == 1.0 && is_infinite(y) == 1.0) result = 1.0;

    // pow goes by way of a logarithm, and so may give 124.99999 for the cube of 5. Past
    // the 31st power, no odd number but 1 has a result that a float holds exactly.
    if (y == floor(clamp(y, 0.0, 31.0))) result = whole_power(x, y);
    return result;
}

// A GPU divides by way of the reciprocal, so 41 / 41 may be just below 1, and
// GLSL's mod then gives 41. The rest shows which way the quotient was off.
float modulo(float x, float y) {
    float rest = x - y * floor(x / y);
    if (rest * sign(y) < 0.0) rest += y;
    if (abs(rest) >= abs(y)) rest -= y;
    return rest;
}

// GLSL's round lets a driver send halves either way. Here they go to the even side.
float nearest(float x) {
    float below = floor(x);
    float rest = x - below;
    bool is_odd = fract(0.5 * below) != 0.0;
    return rest > 0.5 || (rest == 0.5 && is_odd) ? below + 1.0 : below;
}

// GLSL's atan is undefined at the origin.
float angle(float y, float x) {
    return (x == 0.0 && y == 0.0 ? 0.0 : atan(y, x)) + nan_or_zero(x, y);
}
