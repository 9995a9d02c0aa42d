// Several collectives feed each other, `rounds` times. `rounds` is 0 or 2.
#define ROUND do { \
        v = v * 31 + TEAM(reduce_add)(v); \
        v ^= TEAM(scan_exclusive_max)(v) >> 1; \
        v += TEAM(broadcast)(v, TEAM_LEN - 1) * TEAM(reduce_min)(v); \
        v += TEAM(any)(v % 16 == 0) ? 1 : 2; \
    } while (0)

uint SYM(mixed)(global const uint *lens, uint v)
{
    ROUND;
    return v;
}

kernel void SYM(test)(global uint *places, uint rounds, global const uint *lens, global uint *values)
{
    size_t item = get_global_id(0);
    uint v = values[item];
    places[item] = PLACE;
    FORM
    values[item] = v;
}

// form: branch
if (rounds) {
    ROUND;
    ROUND;
}

// form: loop
for (uint r = 0; r < rounds; r++) ROUND;

// form: call
for (uint r = 0; r < rounds; r++) v = SYM(mixed)(lens, v);

// form: vote_as_condition
for (uint r = 0; TEAM(all)(r < rounds + item % 2) && TEAM(any)(r < rounds); r++) ROUND;

// form: beside_barriers
for (uint r = 0; r < rounds; r++) {
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    ROUND;
}

// form: after_uneven_loop
for (uint r = 0; r < rounds; r++) {
    for (uint k = 0; k < item % 5; k++) values[item] += k;
    ROUND;
}

// form: after_untaken_return
if (item > get_global_size(0) + rounds) return;
for (uint r = 0; r < rounds; r++) ROUND;
