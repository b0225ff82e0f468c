// A histogram's lowest and highest value, its bins, and the bins for each unit of half a value.
uniform vec4 range;

// The bin of a value. One that is not counted, such as a NaN, gets the bin past the last.
float bin_of(float value) {
    // The difference of two floats can overflow, and that of their halves cannot.
    float bin = min(floor((0.5 * value - 0.5 * range.x) * range.w), range.z - 1.0);
    return value >= range.x && value <= range.y ? max(bin, 0.0) : range.z;
}
