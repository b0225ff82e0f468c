// Counts the significant bits of fragment arithmetic: how often a step can be
// halved and still change 1. The two ones are uniforms, so that the compiler
// cannot cancel them or do the sum itself at a higher precision.
//
// Four steps are tried at a time, which fits this in the 64 instructions of the
// smallest cards. They can then be told what they really lack.
uniform vec2 ones;

vec4 kernel(ivec2 p) {
    vec4 change = ones.x * vec4(1.0, 0.5, 0.25, 0.125), bits = vec4(0.0);
    for (int i = 0; i < 6; i++) {
        bits += vec4(equal(max(ones.x + change, ones.y) - ones.y, change));
        change *= 0.0625;
    }
    return vec4(dot(bits, vec4(1.0 / 255.0)));
}
