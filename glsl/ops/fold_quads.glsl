// What both forms of a whole array's reduction share. With ALSO_MAX, the same reads
// give the greatest values too, as a second output.

// The input's size in elements, counted from the piece's corner.
uniform ivec2 extent;

// Folds quad q into `value`, and into `greatest`. Lanes outside the input are left out.
void take(ivec2 q, inout vec4 value, inout vec4 greatest) {
    vec4 quad = FOLD == SUM ? factor * src_clamped(q) : src_clamped(q);
    int real = q.y < extent.y ? (extent.x - q.x * src_PER_QUAD) * (4 / src_PER_QUAD) : 0;
    value = combine(value, qp_first_lanes(real, quad, identity(FOLD)), FOLD);
#if ALSO_MAX
    greatest = combine(greatest, qp_first_lanes(real, quad, identity(MAX)), MAX);
#endif
}
