// Changes an element's colours, and passes its alpha through.
vec4 kernel(ivec2 p) {
    vec4 value = src_at(p);
    float alpha = value[ALPHA_IN];
    value = recolor(value, alpha);
#if ALPHA_OUT
    value[ALPHA_OUT] = alpha;
#endif
#if RESCALE
    value = value * scale * second_scale + offset;
#endif
    return value;
}
