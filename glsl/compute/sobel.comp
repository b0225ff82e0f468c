// The Sobel gradient from a 2-D tile in shared memory.
//
// A workgroup fetches its tile and a halo of one quad once, applying the border
// there. Each invocation then walks down ROWS rows of a column, and reads each
// row once for the three outputs that need it.
//
// Inputs    src
// Calls     row_of and sobel, of sobel_stencil.glsl
// Defines   LANES
//           TILE_X, TILE_Y  a workgroup's tile in quads
//           ROWS            rows per invocation; divides TILE_Y
//           THREADS         TILE_X * TILE_Y / ROWS
// Shared    16 * (TILE_X + 2) * (TILE_Y + 2) bytes
// Dispatch  ceil(piece_quads / (TILE_X, TILE_Y))

#define PITCH (TILE_X + 2)
#define AREA (PITCH * (TILE_Y + 2))
#define LOADS ((AREA + THREADS - 1) / THREADS)

layout(local_size_x = THREADS) in;

shared vec4 tile[AREA];

void fill_tile(int thread, ivec2 corner) {
    if (src_holds(corner, corner + ivec2(TILE_X + 1, TILE_Y + 1))) {
        // Fetch everything before using anything, so that the waits overlap.
        vec4 quads[LOADS];
        for (int i = 0; i < LOADS; i++) {
            int at = min(thread + i * THREADS, AREA - 1);
            quads[i] = src_quad(corner + ivec2(at % PITCH, at / PITCH));
        }
        for (int i = 0; i < LOADS; i++)
            if (thread + i * THREADS < AREA) tile[thread + i * THREADS] = quads[i];
    } else {
        for (int at = thread; at < AREA; at += THREADS)
            tile[at] = src_bordered(corner + ivec2(at % PITCH, at / PITCH));
    }
    memoryBarrierShared();
    barrier();
}

Row read_row(int at) {
    return row_of(tile[at], tile[at + 1], tile[at + 2]);
}

void main() {
    int thread = int(gl_LocalInvocationID.x);
    ivec2 origin = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_X, TILE_Y);
    fill_tile(thread, origin - 1);

    ivec2 spot = ivec2(thread % TILE_X, thread / TILE_X * ROWS);
    int at = spot.y * PITCH + spot.x;
    Row above = read_row(at), level = read_row(at + PITCH);
    for (int r = 0; r < ROWS; r++) {
        Row below = read_row(at + (r + 2) * PITCH);
        store(origin + spot + ivec2(0, r), sobel(above, level, below));
        above = level;
        level = below;
    }
}
