// Gives each position its number in its line, as two digits.
//
// One axis, the major one, may be long. Every `period` places along it, the high
// digit goes up by one. In a folded line that axis is y, and x counts too.

// xy: 1 for the major axis. z: what a place along it is worth. w: what one along x adds.
uniform vec4 worth;
// At the piece's corner: the high digit, the place within the period, and x.
uniform vec3 corner;
// The period, a power of two, and its reciprocal.
uniform vec2 period;

vec2 number_at(ivec2 p) {
    float major = corner.y + dot(vec2(p), worth.xy);
    float carry = floor(major * period.y);
    float low = (major - carry * period.x) * worth.z + (corner.z + float(p.x)) * worth.w;
    return vec2(corner.x + carry, low);
}
