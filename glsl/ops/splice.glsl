// The columns of `fresh` from columns.x up to columns.y, and `old` on either side.
uniform ivec2 columns;

vec4 kernel(ivec2 p) {
    return p.x >= columns.x && p.x < columns.y ? fresh_own(p) : old_own(p);
}
