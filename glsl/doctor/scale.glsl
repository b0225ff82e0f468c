// Shows what arithmetic does to special values. The gain is a uniform, so that a
// gain of 1 is a real multiplication.
float kernel(ivec2 p) {
    return gain * src(0, 0);
}
