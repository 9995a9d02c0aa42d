// Adds to the counter until the host says stop, or `most` times, and reports how often.
kernel void SYM(test)(global atomic_uint *counter, global atomic_uint *stop, global uint *added, uint most)
{
    uint count = 0;
    do
        atomic_fetch_add_explicit(counter, 1, memory_order_relaxed, memory_scope_all_svm_devices);
    while (++count < most && !atomic_load_explicit(stop, memory_order_relaxed, memory_scope_all_svm_devices));
    *added = count;
}
