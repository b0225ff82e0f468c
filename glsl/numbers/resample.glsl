// As ops/resample.glsl, which explains the table and the uniforms.
uniform int corner;
uniform ivec2 slice;
uniform float inner_weight;

float number(ivec2 p, int lane) {
    // One read in a loop is a quarter of the code of four.
    vec4 run = vec4(0.0);
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (i >= 4 + hidden_zero) break;
        run = vec4(run.yzw, table_number(ivec2(p[AXIS], 0), i));
    }
    // The start nearest the corner's, of those a cycle apart. A float does this exactly.
    float away = run.x - float(corner);
    int start = int(away - float(CYCLE) * floor(away / float(CYCLE) + 0.5)), count = int(run.y);

    float sum = 0.0;
    for (int i = 0; i < (MAX_RUN > NOT_UNROLLED ? MAX_RUN : NOT_UNROLLED); i++) {
        int k = slice.x + i;
        if (k >= slice.y || k >= count) break;
        float weight = k == 0 ? run.z : (k == count - 1 ? run.w : inner_weight);
        sum += weight * src_number(AXIS == 0 ? ivec2(start + k, p.y) : ivec2(p.x, start + k), lane);
    }
    return sum;
}
