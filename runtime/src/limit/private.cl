// The stride is an argument, so the whole array must exist, though few of its words are used.
kernel void SYM(test)(global uint *out, uint stride)
{
    uint me = get_global_id(0), own[WORDS], sum = 0;
    for (uint word = stride - 1; word < WORDS; word += stride)
        own[word] = me * 65537 + word;
#if BARRIER
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    for (uint word = stride - 1; word < WORDS; word += stride)
        sum = sum * 31 + own[WORDS + stride - 2 - word];
    out[me] = sum;
}
