// A chain of separate tests, which `volatile` keeps apart. Some compilers nest the arms of a switch too deeply.
#define CALL(index) if (chosen == index) ARM(index, call)(in, out, memory);

// Each group is one round. The hint keeps a compiler from also building a vectorised copy of every arm.
kernel __attribute__((vec_type_hint(float4)))
void test(uint arm, global const uchar *operands, global uchar *results, constant uchar *table, uint bytes)
{
    size_t round = get_global_id(0);
    global const uchar *in = operands + round * MOST_OPERANDS * SLOT;
    global uchar *out = results + round * (SLOT + MEMORY);
    global uchar *global_memory = out + SLOT;
    constant uchar *constant_memory = table;
    local uchar local_memory[MEMORY] __attribute__((aligned(SLOT)));
    uchar private_memory[MEMORY] __attribute__((aligned(SLOT)));
    SPACE uchar *memory = CHOSEN_MEMORY;

#if COPIED
    for (uint i = 0; i < bytes; i++)
        memory[i] = global_memory[i];
#endif
    volatile uint chosen = arm;
    EACH_ARM(CALL)
#if COPIED
    for (uint i = 0; i < bytes; i++)
        global_memory[i] = memory[i];
#endif
}
