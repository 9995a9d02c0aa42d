#define IS_FIRST(dim) (get_global_id(dim) == get_global_offset(dim))

kernel void SYM(test)(global uint *first_group)
{
    if (IS_FIRST(0) && IS_FIRST(1) && IS_FIRST(2)) {
        first_group[0] = get_local_size(0);
        first_group[1] = get_local_size(1);
        first_group[2] = get_local_size(2);
    }
}
