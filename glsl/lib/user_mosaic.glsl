// An input that may be read anywhere, and that does not fit in one texture as it
// is. It may have been folded, and it has one tile or several, each on a texture
// unit of its own. src/kernel/mosaic.rs explains both.
//
// This file ends by putting its own reader in the place of reader.glsl's, which
// sees only the first tile.

#ifdef IN_RUN
// Where element p lies, once the elements have been poured into rows of another length.
//
// Its number, p.y * width + p.x, may pass 2^24, where old drivers stop counting
// exactly, and even 2^31. So it is never formed. It is worked out in two digits,
// as a count of whole runs and a rest, by long multiplication. With runs of 10,
// a width of 23 and p = (17, 45), whose number is 1052:
//
//   the low digits    5 * 3 + 7 = 22, so the rest is 2, and 2 runs are carried
//   the runs          45 * 2 + 4 * 3 + 1 + 2 = 105
ivec2 IN_poured(ivec2 p) {
    ivec3 factors = ivec3(p, NAME_size.x);
    ivec3 high = factors / IN_RUN;
    ivec3 low = factors - high * IN_RUN;
    int lows = low.y * low.z + low.x;
    int carried = lows / IN_RUN;
    int rest = lows - carried * IN_RUN;
    int runs = p.y * high.z + high.y * low.z + high.x + carried;

    int row = runs / IN_RUNS_IN_A_ROW;
    return ivec2((runs - row * IN_RUNS_IN_A_ROW) * IN_RUN + rest, row);
}
#else
ivec2 IN_poured(ivec2 p) { return p; }
#endif

// No dialect can index its samplers by a number that differs between neighbours.
#define IN_FETCH_IF_CHOSEN(number, fetch) if (tile == number) texel = fetch(t);

// Texel t of a tile. Choosing comes before decoding, so that the shader has the
// code for that only once.
vec4 IN_texel_of(int tile, ivec2 t) {
    vec4 texel = vec4(0.0);
    IN_EACH_TILE(IN_FETCH_IF_CHOSEN)
    return texel;
}

// Element p of a tile.
vec4 IN_element_of(int tile, ivec2 p) {
#if IN_ENCODING == QP_F32_BYTES
    // Each number is a texel, and only those of this element are fetched.
    ivec2 t = ivec2(p.x * IN_LANES, p.y);
    vec4 value = vec4(qp_decode_f32(IN_texel_of(tile, t)));
#if IN_LANES > 1
    value.y = qp_decode_f32(IN_texel_of(tile, t + ivec2(1, 0)));
#endif
#if IN_LANES > 2
    value.z = qp_decode_f32(IN_texel_of(tile, t + ivec2(2, 0)));
    value.w = qp_decode_f32(IN_texel_of(tile, t + ivec2(3, 0)));
#endif
    return value;
#else
    int column = p.x / IN_PER_QUAD;
    ivec2 t = ivec2(column * IN_PARTS, p.y);
    vec4 quad = IN_texel_of(tile, t);
#if IN_ENCODING == QP_U16
    quad = vec4(qp_decode_u16(quad), qp_decode_u16(IN_texel_of(tile, t + ivec2(1, 0))));
#elif IN_ENCODING == QP_U8
    quad = qp_decode_u8(quad);
#endif
    return IN_LANES == 4 ? quad : qp_element_of(quad, p.x - column * IN_PER_QUAD, IN_LANES);
#endif
}

// An element that is known to be inside the array.
vec4 IN_mosaic_inside(ivec2 p) {
    ivec2 at = IN_poured(p);
#if IN_TILES_X * IN_TILES_Y == 1
    return IN_element_of(0, at);
#else
    // The half keeps a quotient that is a little off from naming the next tile.
    ivec2 place = ivec2((vec2(at) + 0.5) / vec2(IN_TILE_SIZE));
    return IN_element_of(place.y * IN_TILES_X + place.x, at - place * IN_TILE_SIZE);
#endif
}

#if IN_SAMPLED
// A sampler applies the border by itself, level by level.
#define IN_at IN_mosaic_inside
#else
// Element p, or what the border mode puts there.
vec4 IN_mosaic_bordered(ivec2 p) {
    ivec2 at = ivec2(qp_fold(p.x, NAME_size.x, IN_EDGE_X), qp_fold(p.y, NAME_size.y, IN_EDGE_Y));
    vec4 value = IN_mosaic_inside(at);
    bool misses = qp_misses(p.x, NAME_size.x, IN_EDGE_X) || qp_misses(p.y, NAME_size.y, IN_EDGE_Y);
    return misses ? vec4(IN_fill) : value;
}

#define IN_at IN_mosaic_bordered
#endif
