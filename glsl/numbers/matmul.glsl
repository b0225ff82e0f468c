// The textbook product: a row times a column.
uniform int depth;

float number(ivec2 p, int lane) {
    float sum = 0.0;
    for (int k = 0; k < MAX_DEPTH; k++) {
        if (k >= depth) break;
        sum += a_number(ivec2(k, p.y), 0) * b_number(ivec2(p.x, k), 0);
    }
    return sum;
}
