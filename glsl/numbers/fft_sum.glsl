
// One part of a complex product is two real products. Each takes a turn of the loop,
// so that the code has two reads and not four.
float number(ivec2 p, int lane) {
    first_term(p);
    // The real part is x.re * w.re - x.im * w.im, and the other x.im * w.re + x.re * w.im.
    float imaginary_gain = lane == 0 ? -gain.y : gain.y;
    float sum = 0.0;
    int part = 0;
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (i >= 2 * radix) break;
        float w = (part == 0 ? gain.x : imaginary_gain) * roots_number(root * along, part);
        sum += w * src_number(term, part == lane ? 0 : 1);
        if (part == 1) next_term();
        part = 1 - part;
    }
    return sum;
}
