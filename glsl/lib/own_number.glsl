// The number form of a body in element form that reads only through the readers
// `_own` and `_number`. Each of those then decodes one number, and not an element.
float number(ivec2 p, int lane) {
    return qp_lane_of(kernel(p), lane);
}
