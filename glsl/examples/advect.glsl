// Carries a field along with the flow. A fragment cannot push its value forward, so it
// looks back to where its fluid was a step ago. The result is a blend of old values and
// never exceeds them, which is what makes the method stable.
vec2 kernel(ivec2 p) {
    // The sampler's radius is a promise to look no further than this.
    vec2 moved = clamp(velocity(0, 0), -reach, reach);
    vec2 centre = vec2(p) + 0.5;
    return field_sample(centre - moved);
}
