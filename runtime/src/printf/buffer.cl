// A call takes 64 bytes as values, and twice that as text.
kernel void SYM(test)(uint calls, global uint *done)
{
    uint v = get_global_id(0);
    for (uint call = 0; call < calls; call++)
        printf("%8x%8x%8x%8x%8x%8x%8x%8x%8x%8x%8x%8x%8x%8x%8x%7x\n", v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, call);
    done[v] = v;
}
