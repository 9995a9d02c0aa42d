// Each item adds its amount to its group's global or local counter, through one generic pointer.
#define RELAXED memory_order_relaxed, memory_scope_work_group

kernel void SYM(test)(global atomic_uint *in_global, global uint *of_local, global const uint *amounts)
{
    uint group = get_group_id(0);
    local atomic_uint in_local;
    if (get_local_id(0) == 0)
        atomic_store_explicit(&in_local, 0, RELAXED);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_uint *counter = in_global + group;
    if (CHOOSER % 2)
        counter = &in_local;
    atomic_fetch_add_explicit(counter, amounts[get_global_id(0)], RELAXED);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        of_local[group] = atomic_load_explicit(&in_local, RELAXED);
}
