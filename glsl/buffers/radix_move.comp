// Moves each key to where the scanned table sends it.
//
// The block is first sorted by the byte in shared memory, four bits at a time. Keys with
// the same byte then lie together and in their old order, and are written together.
//
// Defines   RUN     15 at most, so that an invocation can count its keys in four bits
//           PLACES  whether each key has a word that moves with it, `count` further on

layout(std430, binding = 0) readonly buffer Before { uint before[]; };
layout(std430, binding = 1) readonly buffer Table { uint table[]; };
layout(std430, binding = 2) writeonly buffer After { uint after[]; };

uniform int count;

// The bits of a NaN. It fills a short block, and stays behind every real key.
#define PADDING 0x7fc00000u

shared uint block[RUN > 9 ? BLOCK : 9 * THREADS];
// Counter `nibble * THREADS + thread` counts one invocation's keys with that nibble.
// Nibbles 8 to 15 use the upper halves of the same words. The keys are in registers
// meanwhile, so the counters borrow the block, and more workgroups fit on the GPU.
// With their gaps they need under nine words for each invocation.
#define counters block
// For each byte, how far its keys move from their places in the sorted block.
shared int moves[BYTES];

uint keys[RUN];
uint places[RUN];
// Where in the block each of the invocation's keys goes next.
int targets[RUN];

// A gap after every 32 words lets invocations read eight apart without sharing a bank.
int spaced(int counter) {
    return counter + (counter >> 5);
}

// Sets `targets` so that the block is in the order of the nibble at `shift`.
void order_by_nibble(int shift) {
    // Sixteen counts of four bits each.
    uvec2 seen = uvec2(0u);
    for (int i = 0; i < RUN; i++) {
        int nibble = (byte_of(keys[i]) >> shift) & 15;
        uint bit = uint(4 * (nibble & 7));
        int same_before = int((nibble < 8 ? seen.x : seen.y) >> bit) & 15;
        seen += nibble < 8 ? uvec2(1u << bit, 0u) : uvec2(0u, 1u << bit);
        targets[i] = nibble * 16 + same_before;
    }
    meet();
    for (int nibble = 0; nibble < 8; nibble++) {
        uvec2 pair = (seen >> uint(4 * nibble)) & 15u;
        counters[spaced(nibble * THREADS + thread)] = pair.x | pair.y << 16u;
    }
    meet();

    // Scan the counters, eight to an invocation. The upper halves start where the lower end.
    int first = spaced(8 * thread);
    uint eight[8];
    uint sum = 0u;
    for (int i = 0; i < 8; i++) {
        eight[i] = sum;
        sum += counters[first + i];
    }
    uint total;
    uint earlier = prefix(sum, total);
    for (int i = 0; i < 8; i++) counters[first + i] = (total << 16u) + earlier + eight[i];
    meet();

    for (int i = 0; i < RUN; i++) {
        int nibble = targets[i] >> 4;
        uint pair = counters[spaced((nibble & 7) * THREADS + thread)];
        targets[i] = int(nibble < 8 ? pair & 0xffffu : pair >> 16u) + (targets[i] & 15);
    }
    meet();
}

// Sends the words to their targets, and takes back those from `first` on, `stride` apart.
void exchange(inout uint words[RUN], int first, int stride) {
    for (int i = 0; i < RUN; i++) block[targets[i]] = words[i];
    meet();
    for (int i = 0; i < RUN; i++) words[i] = block[first + i * stride];
}

void exchange_all(int first, int stride) {
#if PLACES
    exchange(places, first, stride);
    meet();
#endif
    exchange(keys, first, stride);
}

void main() {
    // Memory is fastest if adjacent invocations take adjacent words. But to keep equal keys
    // in order, each invocation must count a run of neighbours.
    int start = block_start(), length = block_length();
    for (int i = 0; i < RUN; i++) {
        targets[i] = thread + i * THREADS;
        int at = start + min(targets[i], length - 1);
        // With no branch around them, all these reads wait for memory together.
        uint key = before[at];
        keys[i] = targets[i] < length ? key : PADDING;
#if PLACES
        places[i] = before[count + at];
#endif
    }
    for (int byte = thread; byte < BYTES; byte += THREADS) moves[byte] = int(table[table_entry(byte)]);

    exchange_all(thread * RUN, 1);
    order_by_nibble(0);
    exchange_all(thread * RUN, 1);
    order_by_nibble(4);
    exchange_all(thread, THREADS);

    // The table says where the first key of each byte goes, and so how far they all move.
    for (int i = 0; i < RUN; i++) {
        int at = thread + i * THREADS, byte = byte_of(keys[i]);
        if (at == 0 || byte != byte_of(block[max(at - 1, 0)])) moves[byte] -= at;
    }
    meet();
    for (int i = 0; i < RUN; i++) {
        int at = thread + i * THREADS;
        int to = at + moves[byte_of(keys[i])];
        if (at < length) after[to] = keys[i];
#if PLACES
        if (at < length) after[count + to] = places[i];
#endif
    }
}
