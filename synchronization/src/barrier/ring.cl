// Each round, every item publishes its value and folds in that of an item further round its group's ring.
// Without the first barrier it reads too early; without the second it overwrites a value still to be read.
kernel void SYM(test)(global uint *values, SPACE uint *slots, uint rounds, uint stride)
{
    uint me = get_local_id(0), size = get_local_size(0);
    size_t item = get_global_id(0);
    SPACE uint *ring = slots + (IS_LOCAL ? 0 : item - me);
    uint value = values[item];
    for (uint round = 0; round < rounds; round++) {
        ring[me] = value;
        work_group_barrier(FENCE);
        value = value * 31 + ring[(me + 1 + round * stride) % size];
        work_group_barrier(FENCE);
    }
    values[item] = value;
}
