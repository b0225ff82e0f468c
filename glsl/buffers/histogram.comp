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

// Counts the first `real` values of a quad.
void count(vec4 quad, int real) {
    for (int lane = 0; lane < 4; lane++) {
        float bin = bin_of(quad[lane]);
        if (bin >= bins.x || lane >= real) continue;
        if (own_bins > 0) atomicAdd(own_counts[int(bin)], 1u);
        else atomicAdd(counts[int(bin)], 1u);
    }
}

void main() {
    for (int bin = thread; bin < own_bins; bin += THREADS) own_counts[bin] = 0u;
    memoryBarrierShared();
    barrier();

    // Four fetches at a time, so that they wait for memory together.
    ivec2 first = place_in_turn(0, RUN);
    ivec2 stride = ivec2(threads_across, 0);
    for (int turn = 0; turn < RUN && is_in_piece((first + turn * stride) * ivec2(4, 1)); turn += 4) {
        vec4 quads[4];
        for (int i = 0; i < 4; i++) quads[i] = src_clamped(first + (turn + i) * stride);
        for (int i = 0; i < 4; i++) count(quads[i], piece_size.x - 4 * (first.x + (turn + i) * stride.x));
    }

    memoryBarrierShared();
    barrier();
    for (int bin = thread; bin < own_bins; bin += THREADS)
        if (own_counts[bin] > 0u) atomicAdd(counts[bin], own_counts[bin]);
}
