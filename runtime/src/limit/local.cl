// Each work-item owns a word, and the last one's is the array's last. It reads that of its mirror image.
kernel void SYM(test)(global uint *out, uint words
#if !DECLARED
    , local uint *shared
#endif
)
{
#if DECLARED
    local uint shared[DECLARED];
#endif
    uint me = get_local_id(0), size = get_local_size(0), stride = words / size;
    shared[words - 1 - (size - 1 - me) * stride] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[words - 1 - me * stride];
}
