// Each item learns who follows it in its group, through local and through global memory, and how many are in it.
kernel ATTRIBUTE void SYM(test)(global uint *total, global uint *enqueued, global uint *posted, local uchar *tile,
    global uchar *through_local, global uint *through_global, global uint *counted)
{
    local uint count;
    uint me = get_global_linear_id(), mine = get_local_linear_id();
    uint width = get_local_size(0), height = get_local_size(1);
    uint next = (mine + 1) % (width * height * (uint)get_local_size(2));
    if (me == 0) {
        for (uint dim = 0; dim < 3; dim++)
            enqueued[dim] = get_enqueued_local_size(dim);
    }
    if (mine == 0)
        count = 0;
    tile[mine] = me % 251;
    barrier(CLK_LOCAL_MEM_FENCE);
    through_local[me] = tile[next];
    atomic_inc(&count);
    atomic_inc(total);
    barrier(CLK_LOCAL_MEM_FENCE);
    counted[me] = count;
    posted[me] = ~me;
    barrier(CLK_GLOBAL_MEM_FENCE);
    size_t x = get_group_id(0) * get_enqueued_local_size(0) + next % width;
    size_t y = get_group_id(1) * get_enqueued_local_size(1) + next / width % height;
    size_t z = get_group_id(2) * get_enqueued_local_size(2) + next / width / height;
    through_global[me] = posted[(z * get_global_size(1) + y) * get_global_size(0) + x];
}
