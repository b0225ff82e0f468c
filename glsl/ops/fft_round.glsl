// One round of a Stockham FFT. `src/ops/fft/rounds.rs` has the formula, and an example.
//
// This part finds what an element is made from. The sum follows, in one of two forms.

// The direction of a line: (1, 0) or (0, 1).
uniform ivec2 along;
// How far along its line the piece starts.
uniform int corner;
// The elements in a line.
uniform int len;
uniform int radix;
// The length of the transforms that are finished before this round, and after it.
uniform ivec2 spans;
// The distance between two terms, in `src` and for each step of the output in `roots`.
uniform ivec2 strides;
// Multiplies each root's two parts, to scale the result or to turn the other way.
uniform vec2 gain;

// The place in `src` of the term in hand, and the index of its root.
ivec2 term;
int root;
// What each term adds to `root`.
int root_step;

void first_term(ivec2 p) {
    int in_piece = p.x * along.x + p.y * along.y;
    int index = corner + in_piece;
    // The half keeps a quotient away from a whole number, which rounding could cross.
    ivec2 finished = ivec2((float(index) + 0.5) / vec2(spans));
    ivec2 rest = index - finished * spans;

    term = p + (finished.y * spans.x + rest.x - in_piece) * along;
    root = 0;
    root_step = rest.y * strides.y;
}

void next_term() {
    term += strides.x * along;
    root += root_step;
    if (root >= len) root -= len;
}
