// Records every work-item function, each in a buffer of its own.
#define RECORD(name) name[3 * me] = get_##name(0); name[3 * me + 1] = get_##name(1); name[3 * me + 2] = get_##name(2);

kernel ATTRIBUTE void SYM(test)(global const ulong *bounds, global uint *visits,
    global ulong *global_size, global ulong *global_id, global ulong *global_offset,
    global ulong *local_size, global ulong *local_id, global ulong *num_groups, global ulong *group_id,
#if __OPENCL_C_VERSION__ >= 200
    global ulong *enqueued_local_size, global ulong *work_dim, global ulong *global_linear, global ulong *local_linear)
#else
    global ulong *work_dim)
#endif
{
    long me = place(bounds, visits);
    if (me < 0)
        return;
    RECORD(global_size) RECORD(global_id) RECORD(global_offset)
    RECORD(local_size) RECORD(local_id) RECORD(num_groups) RECORD(group_id)
    work_dim[me] = get_work_dim();
#if __OPENCL_C_VERSION__ >= 200
    RECORD(enqueued_local_size)
    global_linear[me] = get_global_linear_id();
    local_linear[me] = get_local_linear_id();
#endif
}
