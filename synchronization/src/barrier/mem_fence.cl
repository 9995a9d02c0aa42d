// Each item publishes messages, counting them with an atomic, and reads the latest that a peer has counted.
// No message is written twice or read before it is counted, so nobody waits. A fence is no barrier: items may
// pass different numbers of them.
#define MESSAGE(item, round) (((item) * ROUNDS + (round) + 1) * salt)

kernel void SYM(test)(global uint *stale, global uint *counted, SPACE uint *all_messages, SPACE uint *all_counters,
    global const uint *rounds, uint salt)
{
    uint me = get_local_id(0), size = get_local_size(0), item = get_global_id(0), first = item - me;
    uint peer = (me + size / 2) % size, wrong = 0;
    SPACE uint *messages = all_messages + (IS_LOCAL ? 0 : first * ROUNDS);
    volatile SPACE uint *counters = all_counters + (IS_LOCAL ? 0 : first);
    counters[me] = 0;
    for (uint round = 0; round < ROUNDS; round++)
        messages[me * ROUNDS + round] = 0;
    barrier(FENCE);
    for (uint round = 0; round < rounds[item]; round++) {
        messages[me * ROUNDS + round] = MESSAGE(item, round);
        BEFORE_COUNT(FENCE);
        atomic_inc(counters + me);
        uint seen = atomic_or(counters + peer, 0);
        AFTER_COUNT(FENCE);
        wrong += seen && messages[peer * ROUNDS + seen - 1] != MESSAGE(first + peer, seen - 1);
    }
    barrier(FENCE);
    stale[item] = wrong;
    counted[item] = counters[peer];
}
