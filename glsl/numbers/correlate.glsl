// The offset across, the offset down, and the weight.
uniform vec3 taps[MAX_TAPS];
uniform int count;

float number(ivec2 p, int lane) {
    float sum = 0.0;
    for (int i = 0; i < MAX_TAPS; i++) {
        if (i >= count) break;
        sum += taps[i].z * src_number(p + ivec2(taps[i].xy), lane);
    }
    return sum;
}
