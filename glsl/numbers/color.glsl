// Only the lanes that this number depends on are read: its own, and alpha.
float number(ivec2 p, int lane) {
#if LUMA
    vec4 value = vec4(src_number(p, 0), src_number(p, 1), src_number(p, 2), 0.0);
#else
    vec4 value = vec4(src_number(p, lane));
#endif
    float alpha = src_number(p, ALPHA_IN);
    float result = ALPHA_OUT > 0 && lane == ALPHA_OUT ? alpha : recolor(value, alpha).x;
#if RESCALE
    result = result * qp_lane_of(scale, lane) * qp_lane_of(second_scale, lane) + qp_lane_of(offset, lane);
#endif
    return result;
}
