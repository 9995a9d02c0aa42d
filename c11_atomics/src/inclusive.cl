// Each work-item writes a value and counts itself in. Whoever then finds its team complete sums the values.
kernel void SYM(test)(global const uint *values, global uint *slots, global atomic_uint *counters,
                      global uint *teams, global uint *sums, global const uint *sizes) {
    uint id = get_global_id(0), team = TEAM, size = sizes[id], sum = 0;
    global uint *ours = slots + team * ROOM;
    ours[RANK] = values[id];
#if FENCED
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, PRODUCER);
#endif
    atomic_fetch_add_explicit(counters + team, 1u, RELEASING, PRODUCER);
    if (atomic_load_explicit(counters + team, ACQUIRING, CONSUMER) == size) {
#if FENCED
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, CONSUMER);
#endif
        for (uint i = 0; i < size; i++) sum += ours[i];
    }
    teams[id] = team;
    sums[id] = sum;
}
