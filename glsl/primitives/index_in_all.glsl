// Turns each place within a row into an index of the whole array. `starts` is one
// column, with the digits of the index of each row's first element.
vec4 kernel(ivec2 p) {
    ivec2 row = ivec2(0, p.y);
    vec2 start = vec2(LANES == 1 ? 0.0 : starts_number(row, 0), starts_number(row, LANES - 1));
    vec2 sum = start + key_at(p);
    return as_element(sum.y < radix ? sum : sum + vec2(1.0, -radix));
}
