// Picks adjacent channels from those of `left` followed by those of `right`.

// The first channel to pick, and how many channels `left` has.
uniform ivec2 channels;

float picked(ivec2 p, int lane) {
    int channel = channels.x + lane;
    return channel < channels.y ? left_number(p, channel) : right_number(p, channel - channels.y);
}

vec4 kernel(ivec2 p) {
    return BY_LANE(picked, p);
}
