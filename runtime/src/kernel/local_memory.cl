// The group fills two arrays of `words` each, and every item then gathers what others wrote.
#if DECLARED == 2
kernel void SYM(test)(global uint *sums, uint words)
#elif DECLARED == 1
kernel void SYM(test)(global uint *sums, uint words, local uint *second)
#else
kernel void SYM(test)(global uint *sums, uint words, local uint *first, local uint *second)
#endif
{
#if DECLARED >= 1
    local uint first[WORDS];
#endif
#if DECLARED == 2
    local uint second[WORDS];
#endif
    uint me = get_local_id(0), size = get_local_size(0), salt = get_group_id(0) * 0x01000193u;
    for (uint word = me; word < words; word += size) {
        first[word] = word * 7 + salt;
        second[word] = ~word * 11 + salt;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (uint word = me; word < words; word += size)
        sum = (sum * 31 + first[words - 1 - word]) * 31 + second[(word + 1) % words];
    sums[get_global_id(0)] = sum;
}
