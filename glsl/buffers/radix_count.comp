// Fills in the table.

layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) writeonly buffer Table { uint table[]; };

shared uint counts[BYTES];

void main() {
    int start = block_start(), length = block_length();
    uint run[RUN];
    for (int i = 0; i < RUN; i++) run[i] = keys[start + min(thread + i * THREADS, length - 1)];

    for (int byte = thread; byte < BYTES; byte += THREADS) counts[byte] = 0u;
    meet();
    for (int i = 0; i < RUN; i++)
        if (thread + i * THREADS < length) atomicAdd(counts[byte_of(run[i])], 1u);
    meet();
    for (int byte = thread; byte < BYTES; byte += THREADS) table[table_entry(byte)] = counts[byte];
}
