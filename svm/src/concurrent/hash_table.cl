// Inserts keys into a chained hash table that the host is filling too. Links are node numbers plus 1.

typedef struct { uint key, next, depth; } SYM(Node);

kernel void SYM(test)(volatile global atomic_uint *heads, uint bins, global SYM(Node) *nodes, uint capacity,
                      volatile global atomic_uint *used, uint first_key, uint keys,
                      volatile global atomic_uint *host_has_begun, uint steps)
{
    for (uint i = get_global_id(0); i < keys; i += get_global_size(0)) {
        uint key = first_key + i, number = atomic_fetch_add_explicit(used, 1, memory_order_relaxed, SCOPE);
        if (number >= capacity)
            return;
        volatile global atomic_uint *head = &heads[key % bins];
        uint next = atomic_load_explicit(head, LOAD_ORDER, SCOPE);
        nodes[number].key = key;
        // An exchange fails only when another succeeds, so `capacity` tries are enough.
        for (uint tries = 0; tries < capacity && next <= capacity; tries++) {
            nodes[number].next = next;
            nodes[number].depth = next ? nodes[next - 1].depth + 1 : 1;
            if (atomic_compare_exchange_strong_explicit(head, &next, number + 1, SWAP_ORDER, LOAD_ORDER, SCOPE))
                break;
        }
        uint left = steps;
        if (i == 0)
            observe(host_has_begun, 1, &left);
    }
}
