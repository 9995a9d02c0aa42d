// One group moves `count` packets. `done` counts the calls that worked. Packet i must be at place i of the pipe.
#define PARAMETERS global SYM(packet) *packets, uint count, global uint *done
#if TURNS
// Barriers order the reservations of the items, the last item first.
#define BODY(verb) \
    for (uint i = 0; i < count; i++) { \
        if (get_local_id(0) == get_local_size(0) - 1 - i % get_local_size(0)) { \
            reserve_id_t id = reserve_##verb##_pipe(p, 1); \
            if (is_valid_reserve_id(id)) { \
                if (verb##_pipe(p, id, 0, packets + i) == 0) atomic_inc(done); \
                commit_##verb##_pipe(p, id); \
            } \
        } \
        work_group_barrier(CLK_GLOBAL_MEM_FENCE); \
    }
#elif AGAIN
// Each index is used twice. What counts is the second use.
#define BODY(verb) \
    reserve_id_t id = TEAM(reserve_##verb##_pipe)(p, count); \
    if (!is_valid_reserve_id(id)) return; \
    for (uint i = 0; i < count; i++) verb##_pipe(p, id, i, packets + count - 1 - i); \
    for (uint i = 0; i < count; i++) *done += verb##_pipe(p, id, i, packets + i) == 0; \
    TEAM(commit_##verb##_pipe)(p, id);
#else
// All reservations are active at once, and are used and committed in the order NTH.
#define BODY(verb) \
    reserve_id_t ids[MOST]; \
    for (uint i = 0; i < count; i++) ids[i] = TEAM(reserve_##verb##_pipe)(p, 1); \
    for (uint i = 0; i < count; i++) { \
        if (!is_valid_reserve_id(ids[NTH])) continue; \
        *done += verb##_pipe(p, ids[NTH], 0, packets + NTH) == 0; \
        TEAM(commit_##verb##_pipe)(p, ids[NTH]); \
    }
#endif
kernel void SYM(put)(write_only pipe SYM(packet) p, PARAMETERS) { BODY(write) }
kernel void SYM(take)(read_only pipe SYM(packet) p, PARAMETERS) { BODY(read) }
#undef PARAMETERS
#undef BODY
