typedef struct { int a, b; } SYM(pair);

#define WIDTHS(DO, T) DO(T##2) DO(T##4) DO(T##8)
#define TYPES(DO) WIDTHS(DO, char) WIDTHS(DO, short) WIDTHS(DO, int) WIDTHS(DO, float)
#define DECLARE(T) , global const T *from_##T, global T *to_##T
#define COPY(T) to_##T[me] = from_##T[me];

kernel void SYM(test)(global const SYM(pair) *pairs, global int *chosen TYPES(DECLARE))
{
    size_t me = get_global_id(0);
    bool is_first = pairs[me].a < pairs[me].b && pairs[me].a > 0;
    chosen[me] = is_first ? pairs[me].a : pairs[me].b;
    TYPES(COPY)
}
#undef WIDTHS
#undef TYPES
#undef DECLARE
#undef COPY
