// Fetches each element's partner, where the two directions lead to different tiles.
vec4 kernel(ivec2 p) {
    bool ahead = looks_ahead(p);
    ivec2 at = partner_of(p, ahead);
    return ahead ? later_own(at) : earlier_own(at);
}
