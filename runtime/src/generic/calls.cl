// `fold` takes many generic pointers. Each call passes the item's three words in another order.
uint fold(uint first, PARAMETERS);

kernel void test(global const uint *words, global uint *sums)
{
    uint me = get_global_id(0), own = words[3 * me + 2];
    local uint shared[GROUP];
    shared[get_local_id(0)] = words[3 * me + 1];
    global const uint *in_global = words + 3 * me;
    local uint *in_local = shared + get_local_id(0);
    sums[3 * me] = fold(0, ARGUMENTS(in_global, in_local, &own));
    sums[3 * me + 1] = fold(1, ARGUMENTS(in_local, &own, in_global));
    sums[3 * me + 2] = fold(2, ARGUMENTS(&own, in_global, in_local));
}
