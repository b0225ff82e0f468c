// Folds one lane of a rectangle of TILE_X by TILE_Y quads. There is one loop and
// not two, since a compiler would unroll a short one.
float number(ivec2 p, int lane) {
    // Which element of each quad the lane belongs to, and which lane of that it is.
    int slot = lane * src_PER_QUAD / 4;
    int own_lane = lane - slot * (4 / src_PER_QUAD);

    vec4 value = identity(FOLD);
    for (int i = 0; i < TILE_X * TILE_Y; i++) {
        int row = i / TILE_X;
        ivec2 q = p * ivec2(TILE_X, TILE_Y) + ivec2(i - row * TILE_X, row);
        ivec2 at = ivec2(q.x * src_PER_QUAD + slot, q.y);
        vec4 term = vec4(src_number(at, own_lane) * (FOLD == SUM ? factor : 1.0));
        if (at.x < extent.x && at.y < extent.y) value = combine(value, term, FOLD);
    }
    return value.x;
}
