// Copies `count` words per work-item, after a delay that no compiler can remove: the state is never 0.
kernel void SYM(test)(global const uint *from, global uint *to, uint count, uint steps) {
    uint first = get_global_id(0) * count, state = first + 1;
    for (uint step = 0; step < steps; step++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    }
    for (uint i = first; i < first + count; i++) to[i] = from[i] ^ (state == 0);
}
