// Each work-item draws `rounds` tickets from one counter.
kernel void SYM(test)(volatile global uint *counter, global uint *tickets, uint rounds)
{
    for (uint round = 0; round < rounds; round++)
        tickets[get_global_id(0) * rounds + round] = atomic_inc(counter);
}
