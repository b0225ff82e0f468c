// The product of a matrix and the vector u, with no matrix stored. Each row has 4 + leak
// on the diagonal, and -1 for each of the four neighbours.
float kernel(ivec2 p) {
    float around = u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1);
    return (4.0 + leak) * u(0, 0) - around;
}
