// The columns of `fresh` from columns.x up to columns.y, and `old` on either side.
uniform ivec2 columns;

float number(ivec2 p, int lane) {
    return p.x >= columns.x && p.x < columns.y ? fresh_number(p, lane) : old_number(p, lane);
}
