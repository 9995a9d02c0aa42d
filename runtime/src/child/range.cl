// The child records its dimensions and, where the parent has named one, the size of its group.
kernel void SYM(test)(global const ulong *bounds, global uint *visits, global const uint *group, global uint4 *seen,
    global int *status)
{
    const size_t offsets[3] = {bounds[0], bounds[1], bounds[2]}, sizes[3] = {bounds[3], bounds[4], bounds[5]};
    const size_t sides[3] = {group[0], group[1], group[2]};
    *status = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, RANGE, ^{
        long me = place(bounds, visits);
        uint3 size = (uint3)(get_local_size(0), get_local_size(1), get_local_size(2));
        if (me >= 0)
            seen[me] = (uint4)(HAS_GROUP ? size : (uint3)0, get_work_dim());
    });
}
