// Asks FUNCTION about three dimensions, `first`, `first + step` and `first + 2 * step`, written as FORM says.
#define LITERAL 0
#define ARGUMENT 1
#define LOADED 2
#define LOOP 3
#define HELPER 4
#define PER_ITEM 5
#define BRANCH 6

#if FORM == HELPER
__attribute__((noinline)) size_t SYM(ask)(uint dim) { return FUNCTION(dim); }
#endif

kernel void SYM(test)(global const ulong *bounds, global uint *visits, global ulong *answers,
                      global const uint *dims, uint first, uint step, uint three)
{
    long me = place(bounds, visits);
    if (me < 0)
        return;
    global ulong *mine = answers + 3 * me;
#if FORM == LITERAL
    mine[0] = FUNCTION(FIRST);
    mine[1] = FUNCTION(FIRST + STEP);
    mine[2] = FUNCTION(FIRST + 2 * STEP);
#elif FORM == ARGUMENT
    mine[0] = FUNCTION(first);
    mine[1] = FUNCTION(first + step);
    mine[2] = FUNCTION(first + 2 * step);
#elif FORM == LOADED
    mine[0] = FUNCTION(dims[0]);
    mine[1] = FUNCTION(dims[1]);
    mine[2] = FUNCTION(dims[2]);
#elif FORM == LOOP
    for (uint dim = first, k = 0; k < three; dim += step, k++)
        mine[k] = FUNCTION(dim);
#elif FORM == HELPER
    for (int k = 0; k < 3; k++)
        mine[k] = SYM(ask)(first + k * step);
#elif FORM == PER_ITEM
    for (uint turn = 0; turn < 3; turn++) {
        uint k = ((uint)me + turn) % 3;
        mine[k] = FUNCTION(first + k * step);
    }
#elif FORM == BRANCH
    for (uint k = 0; k < three; k++)
        mine[k] = FUNCTION(k == 0 ? FIRST : k == 1 ? FIRST + STEP : FIRST + 2 * STEP);
#endif
}
