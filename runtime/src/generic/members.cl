// Each item keeps pointers to its three words in a struct or union, and adds to each word through what it kept.
typedef AGGREGATE {
#if NAMED
    global uint *to_0;
    local uint *to_1;
    private uint *to_2;
#else
    uint *to_0, *to_1, *to_2;
#endif
} SYM(holder);

#if HOLDER == 0
global SYM(holder) SYM(holders)[6];
#endif

__attribute__((noinline)) uint SYM(use)(const SYM(holder) *holder, uint space)
{
    uint *word = PICK(uint, space, holder->to_0, holder->to_1, holder->to_2);
    *word += space + 1;
    return IS_IN(space, word);
}

kernel void SYM(test)(global uint *words, global uint *told)
{
    uint me = get_global_id(0), own = words[3 * me + 2];
    local uint shared[GROUP];
    shared[get_local_id(0)] = words[3 * me + 1];
#if HOLDER == 0
    global SYM(holder) *holder = SYM(holders) + me;
#elif HOLDER == 1
    local SYM(holder) holders[GROUP];
    local SYM(holder) *holder = holders + get_local_id(0);
#else
    SYM(holder) holder[1];
#endif
    holder->to_0 = words + 3 * me;
    told[3 * me] = SYM(use)(holder, 0) && IS_IN(0, holder->to_0);
    holder->to_1 = shared + get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    told[3 * me + 1] = SYM(use)(holder, 1) && IS_IN(1, holder->to_1);
    holder->to_2 = &own;
    told[3 * me + 2] = SYM(use)(holder, 2) && IS_IN(2, holder->to_2);
    words[3 * me + 1] = shared[get_local_id(0)];
    words[3 * me + 2] = own;
}
