// Each parent has a slow step and then a quick one applied to its cell. Only events keep them in that order.
#define MARKER 0
#define WAIT_LIST 1
#define GRANDCHILD 2
#define RETAINED 3
#define USER_EVENT 4
#define MARKER_OF_USER_EVENT 5

#define LOAD atomic_load_explicit(cell, memory_order_relaxed, memory_scope_device)
#define STORE(value) atomic_store_explicit(cell, value, memory_order_relaxed, memory_scope_device)
#define SLOW_STEP STORE(slow(LOAD, steps))
#define ENQUEUE(count, list, event, statement) \
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), count, list, event, ^{ statement; })
// Ends the parent with this line's number if the call fails.
#define MUST(call) if ((call) != CLK_SUCCESS) return __LINE__

int SYM(parent)(global atomic_uint *cell, uint steps)
{
    // The second event is complete once the slow step is.
    clk_event_t events[2], marker;
    MUST(ENQUEUE(0, NULL, &events[0], (void)LOAD));
#if LINK >= USER_EVENT
    events[1] = create_user_event();
#else
    // Behind a chain, the slow step is late even where children run one at a time.
    clk_event_t chain[4];
    for (uint link = 0; link < 4; link++)
        MUST(ENQUEUE(1, link ? &chain[link - 1] : &events[0], &chain[link], (void)LOAD));
#if LINK == GRANDCHILD
    MUST(ENQUEUE(1, &chain[3], &events[1], ENQUEUE(0, NULL, NULL, SLOW_STEP)));
#else
    MUST(ENQUEUE(1, &chain[3], &events[1], SLOW_STEP));
#endif
    for (uint link = 0; link < 4; link++)
        release_event(chain[link]);
#endif
#if LINK == RETAINED
    retain_event(events[1]);
    release_event(events[1]);
#endif
    if (!is_valid_event(events[1]))
        return __LINE__;

#if LINK == MARKER || LINK == MARKER_OF_USER_EVENT
    MUST(enqueue_marker(get_default_queue(), 2, events, &marker));
    MUST(ENQUEUE(1, &marker, NULL, STORE(LOAD * 31 + 7)));
    release_event(marker);
#else
    MUST(ENQUEUE(2, events, NULL, STORE(LOAD * 31 + 7)));
#endif

#if LINK >= USER_EVENT
    SLOW_STEP;
    set_user_event_status(events[1], CL_COMPLETE);
#endif
    release_event(events[0]);
    release_event(events[1]);
    return 0;
}

kernel void SYM(test)(global int *lines, global atomic_uint *cells, uint steps)
{
    lines[get_global_id(0)] = SYM(parent)(cells + get_global_id(0), steps);
}
