// Picks from each group of records the first whose value is the best. A NaN beats all.

// 1 if the greatest value is the best, and -1 if the least is.
uniform float direction;

vec4 kernel(ivec2 p) {
    ivec2 start = group_start(p);
    int count = group_length(start);
    int best = 0;
    float best_value = -INFINITY;
    for (int i = 0; i < NOT_UNROLLED; i++) {
        if (i >= count) break;
        float value = direction * src_number(start + i * along, 0);
        if (compare(value, best_value) > 0.0) {
            best = i;
            best_value = value;
        }
    }
    return src_own(start + best * along);
}
