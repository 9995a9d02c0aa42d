typedef struct { global uint *words; } SYM(Entry);

// Changes every word of the `count` arrays that the table points to.
kernel void SYM(test)(global const SYM(Entry) *table, uint count, uint len)
{
    for (uint entry = 0; entry < count; entry++) {
        global uint *words = table[entry].words;
        for (size_t i = get_global_id(0); i < len; i += get_global_size(0))
            words[i] = words[i] * 3 + entry + 1;
    }
}
