// Every item counts itself in, waits, and reads the count. Only atomics touch the counter, so nothing races.
kernel void SYM(test)(global uint *counts, global uint *seen, uint rounds)
{
    global uint *count = counts + get_group_id(0);
    uint sum = 0;
    for (uint round = 0; round < rounds; round++) {
        atomic_inc(count);
        BARRIER(0);
        sum += atomic_or(count, 0);
        BARRIER(0);
    }
    seen[get_global_id(0)] = sum;
}
