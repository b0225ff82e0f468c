// Lays the elements of `src`, in row order, into rows of another length.

// How far along in `src` the piece's first element lies.
uniform int start;
// The length of a row of the output, and of a row of `src`.
uniform ivec2 widths;

vec4 kernel(ivec2 p) {
    return src_own(place_of(start + p.y * widths.x + p.x, widths.y));
}
