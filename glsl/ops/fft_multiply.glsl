// Multiplies complex numbers by those of a table.

// Along each axis, 1 if the table keeps step with the output, and 0 if it is repeated.
uniform ivec2 follows;
// Multiplies each entry's two parts, to scale the result or to take the conjugate.
uniform vec2 gain;

float product(ivec2 p, int lane) {
    float real = table_number(p * follows, 0) * gain.x;
    float imaginary = table_number(p * follows, 1) * (lane == 0 ? -gain.y : gain.y);
    float value = real * src_number(p, lane) + imaginary * src_number(p, 1 - lane);
    // A factor of 0 marks padding, where `src` may hold anything, even NaN.
    return real == 0.0 && imaginary == 0.0 ? 0.0 : value;
}

vec4 kernel(ivec2 p) {
    return BY_LANE(product, p);
}
