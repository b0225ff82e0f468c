// Replaces each word with the sum of those before it. A workgroup takes a block of
// THREADS * RUN words, and runs twice: first to find the block's total, and again
// once the totals have been scanned in their turn.

layout(std430, binding = 0) buffer Words { uint words[]; };
layout(std430, binding = 1) buffer Totals { uint totals[]; };

uniform int count;
uniform int finds_totals;

void main() {
    int first = (own_group * THREADS + thread) * RUN;
    uint run[RUN];
    uint sum = 0u;
    for (int i = 0; i < RUN; i++) {
        // With no branch around them, all these reads wait for memory together.
        uint word = words[min(first + i, count - 1)];
        run[i] = first + i < count ? word : 0u;
        sum += run[i];
    }
    uint total;
    uint before = prefix(sum, total);
    if (finds_totals == 1) {
        if (thread == 0) totals[own_group] = total;
        return;
    }

    // Nothing comes before the first block, so a single block needs no totals.
    if (own_group > 0) before += totals[own_group];
    for (int i = 0; i < RUN; i++) {
        if (first + i < count) words[first + i] = before;
        before += run[i];
    }
}
