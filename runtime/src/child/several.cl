#define LOAD(cell) atomic_load_explicit(cell, memory_order_relaxed, memory_scope_device)
#define STORE(cell, value) atomic_store_explicit(cell, value, memory_order_relaxed, memory_scope_device)
// Ends the parent with this line's number if the call fails.
#define MUST(call) if ((call) != CLK_SUCCESS) return __LINE__

// Each queue gets a child, which waits for a user event and then adds its number to its cell. The parent is slow to
// fill the cells. A last child, on the default queue, waits for all and folds the cells into one more.
int SYM(spread)(global atomic_uint *cells, uint seed, const queue_t *queues)
{
    clk_event_t events[QUEUES + 2];
    events[QUEUES] = create_user_event();
    for (uint index = 0; index < QUEUES; index++)
        MUST(enqueue_kernel(queues[index], CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, events + QUEUES, events + index,
                            ^{ STORE(cells + index, LOAD(cells + index) + index + 1); }));
#if MARKED
    // The list holds children, a user event and a marker.
    MUST(enqueue_marker(get_default_queue(), QUEUES, events + 1, events + QUEUES + 1));
    retain_event(events[QUEUES + 1]);
    release_event(events[QUEUES + 1]);
#endif
    MUST(enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), QUEUES + 2 * MARKED, events, NULL, ^{
        uint sum = 0;
        for (uint index = 0; index < QUEUES; index++)
            sum = sum * 31 + LOAD(cells + index);
        STORE(cells + QUEUES, sum);
    }));
    seed = slow(seed, STEPS);
    for (uint index = 0; index < QUEUES; index++)
        STORE(cells + index, seed);
    set_user_event_status(events[QUEUES], CL_COMPLETE);
    for (uint index = 0; index <= QUEUES + MARKED; index++)
        release_event(events[index]);
    return 0;
}

kernel void SYM(test)(global int *lines, global atomic_uint *cells, global const uint *seeds,
    queue_t q0, queue_t q1, queue_t q2, queue_t q3, queue_t q4, queue_t q5)
{
    size_t me = get_global_id(0);
    queue_t queues[QUEUES] = {q0, q1, q2, q3, q4, q5};
    lines[me] = SYM(spread)(cells + me * (QUEUES + 1), seeds[me], queues);
}
