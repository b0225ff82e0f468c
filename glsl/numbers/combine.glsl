// SIGN is 0 to take the first alone, 1 to add and 2 to subtract.
float number(ivec2 p, int lane) {
    float x = first_number(p, lane);
    return SIGN == 0 ? x : (SIGN == 1 ? x + second_number(p, lane) : x - second_number(p, lane));
}
