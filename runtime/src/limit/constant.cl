// Each work-item sums a run of the table, which is an argument or is declared above.
kernel void SYM(test)(global uint *sums
#if ARGUMENT
    , constant uint *table
#endif
)
{
    uint first = get_global_id(0) * RUN, sum = 0;
    for (uint word = first; word < first + RUN && word < WORDS; word++)
        sum = sum * 31 + table[word];
    sums[get_global_id(0)] = sum;
}
