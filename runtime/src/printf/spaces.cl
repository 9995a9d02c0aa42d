kernel void SYM(test)(global const int *in_global, constant int *in_constant, global uintptr_t *address)
{
    local int in_local;
    private int in_private = in_global[1];
    in_local = in_constant[1];
    printf("%d %d %+d %i\n", *in_global, *in_constant, in_local, in_private);
    printf("%p\n", (global const void *)in_global);
    *address = (uintptr_t)in_global;
}
