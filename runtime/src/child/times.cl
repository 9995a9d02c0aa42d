// A slow child is held by a user event. Its times are asked for while it is held, or by a second child after it.
kernel void SYM(test)(global ulong *times, global uint *cell, global int *statuses, uint steps)
{
    clk_event_t gate = create_user_event(), timed;
    statuses[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &gate, &timed,
                                 ^{ *cell = slow(*cell, steps); });
    if (statuses[0] == CLK_SUCCESS) {
#if EARLY
        capture_event_profiling_info(timed, CLK_PROFILING_COMMAND_EXEC_TIME, times);
#endif
        statuses[1] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &timed, NULL, ^{
#if !EARLY
            capture_event_profiling_info(timed, CLK_PROFILING_COMMAND_EXEC_TIME, times);
#endif
            times[2] = times[0];
            times[3] = times[1];
            release_event(timed);
        });
    }
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
}
