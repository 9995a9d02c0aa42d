// The loop of a long race, which keeps no log. `endurance/balance.rs` explains what it sums up.
#define ENDURES

uint weight(word value) {
    uint bits = (uint)value * 0x9e3779b1u + (uint)(value >> 16 >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0xc2b2ae35u;
    return bits ^ bits >> 13;
}

#define TURN(index) case index: \
    old = ARM(index, turn)(object, known, random, bound, &flags, &left); made++; APART(index, mine); break;

STATIC __attribute__((always_inline))
void endure(uint arm, volatile OBJECTS uchar *objects, global step_t *mine, uint calls, uint width) {
    uint element = mine->element, made = 0, balance = 0, interruptions = 0, swapped = 0;
#if SUB_GROUPS
    mine->element = element += get_sub_group_id() * SUB_GROUP_ELEMENTS;
#endif
    volatile OBJECTS void *object = objects + element * width;
    word known = mine->operand, bound = mine->value;
    uint seed = (uint)known + (uint)get_global_id(0) * calls;
    for (uint i = 0; i < calls; i++) {
        uint flags = i % 2 ? SECOND : 0, bits = weight(seed + i);
        word random = (word)(bits * 0x85ebca6bu) << 16 << 16 | bits, old = 0, left = 0;
        switch (arm) { EACH_ARM(TURN) }
        balance += weight(left) - weight(old);
        interruptions += i > 0 && old != known;
        swapped |= flags & SWAPPED;
        known = left;
    }
    mine->operand = interruptions;
    mine->value = balance;
    mine->flags |= (made == calls ? DONE : 0) | swapped;
}

