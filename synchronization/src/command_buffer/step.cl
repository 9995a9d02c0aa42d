// The first work-item starts with a delay that no compiler can remove: the state is never 0.
uint SYM(zero_after)(uint steps) {
    uint state = 1;
    for (uint step = get_global_id(0) ? steps : 0; step < steps; step++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    }
    return state == 0;
}

kernel void SYM(test)(global const uint *from, global uint *to, uint scale, uint salt, uint steps) {
    uint zero = SYM(zero_after)(steps);
    to[get_global_id(0)] = from[get_global_id(0) + zero] * scale + salt;
}

kernel void SYM(join)(global const uint *left, global const uint *right, global uint *to, uint steps) {
    size_t i = get_global_id(0) + SYM(zero_after)(steps);
    to[i] = left[i] * 3 + right[i] * 5 + 1;
}

kernel void SYM(count)(global uint *counts) { atomic_inc(&counts[get_global_id(0)]); }
