// CELL(n) is the nth of COUNT words that outlive a launch. With INITIALISED the first starts as 41; all else as 0.
#define SCALAR 0
#define ARRAY 1
#define LARGE 2
#define STRUCT 3
#define POINTER 4
#define STATIC 5

#if INITIALISED
#define START(...) = __VA_ARGS__
#else
#define START(...)
#endif

#if SHAPE == SCALAR
global uint SYM(word) START(41);
#define CELL(n) SYM(word)
#elif SHAPE == ARRAY || SHAPE == LARGE
global uint SYM(words)[COUNT] START({41});
#define CELL(n) SYM(words)[n]
#elif SHAPE == STRUCT
global struct { uchar before; uint words[COUNT]; } SYM(record) START({1, {41}});
#define CELL(n) SYM(record).words[n]
#elif SHAPE == POINTER
global uint SYM(words)[COUNT + 1] START({0, 41});
global uint *global SYM(pointer) = &SYM(words)[1];
#define CELL(n) SYM(pointer)[n]
#elif SHAPE == STATIC
global uint *SYM(storage)(void)
{
    static global uint words[COUNT] START({41});
    return words;
}
#define CELL(n) SYM(storage)()[n]
#endif

kernel void SYM(test)(global const uint *steps)
{
    size_t me = get_global_id(0);
    CELL(me) = CELL(me) * 3 + steps[me];
}

kernel void SYM(show)(global uint *values) { values[get_global_id(0)] = CELL(get_global_id(0)); }
