// a * b, four columns and BUNDLE_Y rows at a time.
//
// A texel of a holds four depths of one row, and four texels of b hold those
// depths for four columns. So five fetches feed sixteen multiply-adds, and each
// further row gets sixteen more from one.

uniform int depth;

void bundle(ivec2 q) {
#define CLEAR(r) results[r] = vec4(0.0);
    EACH_RESULT(CLEAR)

    int whole = depth / 4;
    // GLSL 1.00 wants a constant bound.
    for (int k = 0; k < MAX_DEPTH / 4; k++) {
        if (k >= whole) break;
        mat4 b = mat4(b_quad(ivec2(q.x, 4 * k)), b_quad(ivec2(q.x, 4 * k + 1)),
                      b_quad(ivec2(q.x, 4 * k + 2)), b_quad(ivec2(q.x, 4 * k + 3)));
#define ADD_FOUR(r) results[r] += b * a_clamped(ivec2(k, q.y + r));
        EACH_RESULT(ADD_FOUR)
    }

#if RAGGED
    // The last texel of a row of a ends in padding, which may be NaN.
    for (int k = 0; k < 3; k++) {
        if (4 * whole + k >= depth) break;
        vec4 b = b_quad(ivec2(q.x, 4 * whole + k));
#define ADD_ONE(r) results[r] += b * a_clamped(ivec2(whole, q.y + r))[k];
        EACH_RESULT(ADD_ONE)
    }
#endif
}
