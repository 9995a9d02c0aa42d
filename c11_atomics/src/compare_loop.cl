#define WEAKEST memory_order_relaxed, memory_scope_work_group

// Each group counts with a compare-exchange loop, nested in another loop and between barriers.
kernel void SYM(test)(global A *global_counters, global T *global_seen, global T *tickets, global T *totals,
                      global uint *gave_up, T stride) {
    local A local_counter;
    local T local_seen[MOST_ITEMS];
    T private_seen;
    volatile OBJECT_SPACE A *counter = OBJECT;
    EXPECTED_SPACE T *seen = EXPECTED;
    if (get_local_id(0) == 0) atomic_store_explicit(counter, (T)0, WEAKEST);
    for (int round = 0; round < ROUNDS; round++) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int turn = 0; turn < TURNS; turn++) {
            int tries = TRIES;
            *seen = 0;
            while (!COMPARE(counter, seen, *seen + stride, memory_order_relaxed, WEAKEST) && --tries) {}
            if (!tries) gave_up[get_global_id(0)] = 1;
            tickets[(get_global_id(0) * ROUNDS + round) * TURNS + turn] = *seen;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = atomic_load_explicit(counter, WEAKEST);
}
