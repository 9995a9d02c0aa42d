// Two peers publish a message per round, and read the other's latest. No message is written twice, and none is
// read before its counter says that it is there, so there is no race and nobody has to wait.
kernel void SYM(test)(global atomic_uint *global_counters, global uint *global_messages,
                      local atomic_uint *counters, local uint *messages, global uint2 *log,
                      uint seats, uint peer_bits, uint salt, uint patience) {
    uint me = get_group_id(0) * seats + SEAT, peer = me ^ peer_bits;
#if LOCAL_COUNTERS
    for (uint i = get_local_id(0); i < seats; i += get_local_size(0)) atomic_init(counters + i, 0u);
    barrier(CLK_LOCAL_MEM_FENCE);
    local atomic_uint *mine = counters + me % seats, *theirs = counters + peer % seats;
#else
    global atomic_uint *mine = global_counters + me * LINE, *theirs = global_counters + peer * LINE;
#endif
#if LOCAL_MESSAGES
    local uint *sent = messages + me % seats * ROUNDS, *received = messages + peer % seats * ROUNDS;
#else
    global uint *sent = global_messages + me * ROUNDS, *received = global_messages + peer * ROUNDS;
#endif
    for (uint round = 0; round < ROUNDS; round++) {
        sent[round] = (me * ROUNDS + round) * salt;
        WRITER_FENCE;
        atomic_store_explicit(mine, round + 1, STORE_ORDER, SCOPE);
        MIDDLE_FENCE;
        uint seen = atomic_load_explicit(theirs, LOAD_ORDER, SCOPE);
        READER_FENCE;
        log[me * ROUNDS + round] = (uint2)(seen, seen - 1 < ROUNDS ? received[seen - 1] : 0);
        // Keeping in step with the peer, for a bounded time, is what makes reordering visible.
        while (patience && atomic_load_explicit(theirs, memory_order_relaxed, SCOPE) <= round) patience--;
    }
}
