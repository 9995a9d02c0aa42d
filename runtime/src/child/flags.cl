// The first item of each group enqueues a child before any cell is written. The child adds up the cells that
// its flag makes it wait for: those of the group, or all.
kernel void SYM(test)(global uint *cells, global uint *sums, global int *statuses, uint steps)
{
    uint me = get_global_id(0), group = get_group_id(0);
    uint first = WHOLE_KERNEL ? 0 : me, count = WHOLE_KERNEL ? get_global_size(0) : get_local_size(0);
    if (get_local_id(0) == 0)
        statuses[group] = enqueue_kernel(get_default_queue(), FLAG, ndrange_1D(1), ^{
            uint sum = 0;
            for (uint cell = 0; cell < count; cell++)
                sum += cells[first + cell];
            sums[group] = sum;
        });
    cells[me] = slow(cells[me], steps);
}
