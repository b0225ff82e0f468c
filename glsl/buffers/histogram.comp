// Counts the values in each bin. An invocation takes RUN quads of a row.
//
// Atomics on shared memory are many times faster than those on a buffer. So where it pays,
// a workgroup counts by itself, and adds to the buffer once at the end.
//
// Calls     bin_of, of bins.glsl

layout(std430, binding = 0) buffer Counts { uint counts[]; };

// The bins, if they are counted in shared memory; otherwise 0.
uniform int own_bins;

shared uint own_counts[SHARED_BINS];

void count(vec4 quad, ivec2 q) {
    for (int lane = 0; lane < 4; lane++) {
        float bin = bin_of(quad[lane]);
        if (bin >= bins.x || !is_in_piece(ivec2(4 * q.x + lane, q.y))) continue;
        if (own_bins > 0) atomicAdd(own_counts[int(bin)], 1u);
        else atomicAdd(counts[int(bin)], 1u);
    }
}

void main() {
    for (int bin = thread; bin < own_bins; bin += THREADS) own_counts[bin] = 0u;
    memoryBarrierShared();
    barrier();

    // Four fetches at a time, so that they wait for memory together.
    for (int turn = 0; turn < RUN && is_in_piece(place_in_turn(turn, RUN) * ivec2(4, 1)); turn += 4) {
        vec4 quads[4];
        for (int i = 0; i < 4; i++) quads[i] = src_clamped(place_in_turn(turn + i, RUN));
        for (int i = 0; i < 4; i++) count(quads[i], place_in_turn(turn + i, RUN));
    }

    memoryBarrierShared();
    barrier();
    for (int bin = thread; bin < own_bins; bin += THREADS)
        if (own_counts[bin] > 0u) atomicAdd(counts[bin], own_counts[bin]);
}
