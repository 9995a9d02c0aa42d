// The parent asks about a block and enqueues it in one group. The child's first item says what it finds.
kernel void SYM(test)(global uint *told, global uint *found, global ulong *times, global int *status, uint most)
{
    void (^child)(void) = ^{
        if (get_global_id(0) == 0) {
            found[0] = get_local_size(0);
#if SUB_GROUPS
            found[1] = get_num_sub_groups();
            found[2] = get_max_sub_group_size();
#endif
        }
    };
    told[0] = get_kernel_work_group_size(child);
    told[3] = get_kernel_preferred_work_group_size_multiple(child);
    size_t size = clamp(told[0], 1u, most);
    ndrange_t range = ndrange_1D(size, size);
#if SUB_GROUPS
    told[1] = get_kernel_sub_group_count_for_ndrange(range, child);
    told[2] = get_kernel_max_sub_group_size_for_ndrange(range, child);
#endif
#if NULL_EVENT
    told[4] = is_valid_event(CLK_NULL_EVENT);
#endif
    clk_event_t event;
    *status = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, range, 0, NULL, &event, child);
    if (*status == CLK_SUCCESS) {
#if TIMED
        capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, times);
#endif
        release_event(event);
    }
}
