// One sweep of Jacobi's method, toward the pressure whose Laplacian is the divergence.
float kernel(ivec2 p) {
    float around = pressure(1, 0) + pressure(-1, 0) + pressure(0, 1) + pressure(0, -1);
    float balanced = (around - divergence(0, 0)) / 4.0;
    // Going all the way would flip a chequered error back and forth for ever.
    return mix(pressure(0, 0), balanced, 0.8);
}
