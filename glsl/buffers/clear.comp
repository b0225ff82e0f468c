// Sets words to 0, which as a float is 0 too.

layout(std430, binding = 0) writeonly buffer Words { uint words[]; };

uniform int count;

void main() {
    for (int i = 0; i < RUN; i++) {
        int at = (own_group * RUN + i) * THREADS + thread;
        if (at < count) words[at] = 0u;
    }
}
