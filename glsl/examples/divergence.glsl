// How much more fluid leaves a cell than enters it. A cell's velocity stands for the flow
// through its left and top sides, so its neighbours have that through the other two.
float kernel(ivec2 p) {
    vec2 entering = velocity(0, 0);
    vec2 leaving = vec2(velocity(1, 0).x, velocity(0, 1).y);
    return (leaving.x - entering.x) + (leaving.y - entering.y);
}
