// One step of hysteresis: a candidate becomes an edge if it touches one.
float kernel(ivec2 p) {
    float touches = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            touches = max(touches, edges(x, y));
        }
    }
    return candidates(0, 0) * touches;
}
