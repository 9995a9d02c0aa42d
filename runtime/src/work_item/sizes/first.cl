#define IS_FIRST(dim) (get_global_id(dim) == get_global_offset(dim))

kernel ATTRIBUTE void SYM(test)(global uint *first_group
#if ARGUMENT
                                , volatile local uint *shared
#endif
)
{
#if DECLARED
    volatile local uint shared[DECLARED];
#endif
    if (IS_FIRST(0) && IS_FIRST(1) && IS_FIRST(2)) {
        first_group[0] = get_local_size(0);
        first_group[1] = get_local_size(1);
        first_group[2] = get_local_size(2);
#if ARGUMENT || DECLARED
        shared[get_local_size(0) % 64] = 0;
#endif
    }
}
