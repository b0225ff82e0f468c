// Folds each rectangle of TILE_X by TILE_Y quads into one, lane by lane.
vec4 kernel(ivec2 p) {
    vec4 value = identity(FOLD), greatest = identity(MAX);
    for (int y = 0; y < TILE_Y; y++)
        for (int x = 0; x < TILE_X; x++)
            take(p * ivec2(TILE_X, TILE_Y) + ivec2(x, y), value, greatest);
#if ALSO_MAX
    second_element = greatest;
#endif
    return value;
}
