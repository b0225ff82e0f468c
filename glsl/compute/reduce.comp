// Folds each rectangle of the input into one quad, lane by lane.
//
// Only the speed of memory counts. Each invocation folds many quads whose
// fetches do not wait on each other, so the tree in shared memory, with its
// barriers, is a small part of the work.
//
// Calls     identity and combine, of fold.glsl; take, of fold_quads.glsl
// Defines   TILE_X, TILE_Y  a workgroup's rectangle in quads
//           THREADS_X       invocations across; divides TILE_X
//           THREADS         a power of two; THREADS / THREADS_X divides TILE_Y
// Shared    16 * THREADS bytes
// Dispatch  ceil(the input's quads / (TILE_X, TILE_Y)), one output quad each

#define THREADS_Y (THREADS / THREADS_X)

layout(local_size_x = THREADS) in;

shared vec4 folded[THREADS];

// Folds the workgroup's values into that of invocation 0. In each round the upper
// half of those still live hands its values to the lower half. Each round has its
// own part of `folded`, so one barrier to a round is enough.
vec4 meet(int thread, vec4 value, int fold) {
    for (int live = THREADS / 2; live > 0; live /= 2) {
        if (thread >= live && thread < 2 * live) folded[thread] = value;
        memoryBarrierShared();
        barrier();
        if (thread < live) value = combine(value, folded[thread + live], fold);
    }
    return value;
}

void main() {
    int thread = int(gl_LocalInvocationID.x);
    ivec2 group = ivec2(gl_WorkGroupID.xy);
    ivec2 corner = group * ivec2(TILE_X, TILE_Y) + ivec2(thread % THREADS_X, thread / THREADS_X);

    vec4 value = identity(FOLD), greatest = identity(MAX);
    for (int y = 0; y < TILE_Y; y += THREADS_Y)
        for (int x = 0; x < TILE_X; x += THREADS_X) take(corner + ivec2(x, y), value, greatest);

    value = meet(thread, value, FOLD);
#if ALSO_MAX
    greatest = meet(thread, greatest, MAX);
    if (thread == 0) store_second(group, greatest);
#endif
    if (thread == 0) store(group, value);
}
