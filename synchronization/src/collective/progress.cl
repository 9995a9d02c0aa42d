// The sub-groups of a group take turns, ROUNDS times round. Each one's first item waits until the counter shows
// its turn, and then counts on. One that loses patience adds GAVE_UP, which ends all waits of its group.
#define RELAXED memory_order_relaxed, memory_scope_work_group

kernel void SYM(test)(global atomic_uint *counters, global uint *turns, global uint *counts, uint backward, uint patience)
{
    size_t group = get_group_id(0);
    bool is_first = get_local_linear_id() == 0;
#if IN_LOCAL
    local atomic_uint shared;
    local atomic_uint *counter = &shared;
#else
    global atomic_uint *counter = counters + group;
#endif
    if (is_first)
        atomic_store_explicit(counter, 0, RELAXED);
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint count = get_num_sub_groups(), rank = backward ? count - 1 - get_sub_group_id() : get_sub_group_id();
    for (uint round = 0; round < ROUNDS; round++) {
        if (get_sub_group_local_id() == 0) {
            uint mine = round * count + rank, now = atomic_load_explicit(counter, RELAXED);
            for (uint spin = 0; now < mine && spin < patience; spin++)
                now = atomic_load_explicit(counter, RELAXED);
            atomic_fetch_add_explicit(counter, now < mine ? GAVE_UP : 1, RELAXED);
        }
        sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }

    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_first) {
        turns[group] = atomic_load_explicit(counter, RELAXED);
        counts[group] = count;
    }
}
