// A histogram's lowest and highest value, and half of the lowest.
uniform vec3 range;
// Its count of bins, and the bins for each unit of half a value.
uniform vec2 bins;

// The bin of a value. One that is not counted, such as a NaN, gets the bin past the last.
float bin_of(float value) {
    // The difference of two floats can overflow, and that of their halves cannot.
    float bin = clamp(floor((0.5 * value - range.z) * bins.y), 0.0, bins.x - 1.0);
    return value >= range.x && value <= range.y ? bin : bins.x;
}
