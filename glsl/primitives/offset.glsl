// How far each number lies past `origin`, as a float.
uniform vec2 origin;

vec4 kernel(ivec2 p) {
    return vec4(difference(key_at(p), origin));
}
