// Reports each pixel that is `target` while the search goes on: takes a slot, writes a plain note, and then
// publishes the pixel's position, plus 1. The finder with slot 0 waits for the host to answer.
kernel void SYM(test)(global const uint *pixels, uint len, uint target, volatile global atomic_uint *count,
                      volatile global atomic_uint *slots, global uint *notes, uint capacity,
                      volatile global atomic_uint *answered, global uint *mail, uint steps)
{
    for (uint i = get_global_id(0); i < len; i += get_global_size(0)) {
        if (pixels[i] != target)
            continue;
        uint slot = atomic_fetch_add_explicit(count, 1, memory_order_relaxed, SCOPE);
        if (slot >= capacity)
            continue;
        notes[slot] = i ^ target;
        PUBLISH(&slots[slot], i + 1);
        uint left = steps;
        if (slot == 0 && observe(answered, 1, &left))
            mail[1] = ~mail[0];
    }
}
