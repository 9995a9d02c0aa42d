// Each item has a word of one origin, which holds its id + 100. It reports what it reads there through a generic
// pointer, whether the qualifier functions know the space, and the word after it has added 5 through the pointer.
#define ARGUMENT 0
#define PROGRAM 1
#define STATIC 2
#define STATIC_CONST 3
#define LOCAL_VARIABLE 4
#define LOCAL_ARGUMENT 5
#define PRIVATE_CONST 6
#define WORDS {100, 101, 102, 103, 104, 105}

#if ORIGIN == PROGRAM
global uint SYM(words)[] = WORDS;
#endif

__attribute__((noinline)) void SYM(look)(uint space, const uint *word, global uint *results)
{
    results[0] = *word;
    results[1] = IS_IN(space, word);
}

kernel void SYM(test)(global uint *given, local uint *lent, global uint *results)
{
    uint me = get_global_id(0);
#if ORIGIN == ARGUMENT
#define WORD given[me]
#elif ORIGIN == PROGRAM
#define WORD SYM(words)[me]
#elif ORIGIN == STATIC
    static global uint words[] = WORDS;
#define WORD words[me]
#elif ORIGIN == STATIC_CONST
    static const global uint words[] = WORDS;
#define WORD words[me]
#elif ORIGIN == LOCAL_VARIABLE
    local uint words[GROUP];
#define WORD words[get_local_id(0)]
#elif ORIGIN == LOCAL_ARGUMENT
#define WORD lent[get_local_id(0)]
#else
    const private uint word = 100 + me;
#define WORD word
#endif
    uint space = ORIGIN < LOCAL_VARIABLE ? 0 : ORIGIN < PRIVATE_CONST ? 1 : 2;
#if ORIGIN == STATIC_CONST || ORIGIN == PRIVATE_CONST
    const uint *pointer = &WORD;
    SYM(look)(space, pointer, results + 3 * me);
    results[3 * me + 2] = *pointer + 5;
#else
    if (space == 1)
        WORD = 100 + me;
    uint *pointer = &WORD;
    SYM(look)(space, pointer, results + 3 * me);
    *pointer += 5;
    results[3 * me + 2] = WORD;
    // A variable outlives the launch.
    WORD -= 5;
#endif
}
