// EACH(X) expands to X(0) X(1) and so on. Every item takes its value through the steps that reach it.
#define STEP(n) (v = v * (2u * (n) + 3) + (v >> 3))
#define KERNEL(name) kernel void name(global uint *values, uint rounds)
#define LOAD uint item = get_global_id(0), v = values[item]

#if KERNELS
#define ONE(n) KERNEL(test##n) { LOAD; values[item] = STEP(n); }
EACH(ONE)
#else

#if FUNCTIONS || SWITCH_OF_CALLS
#define FUNCTION(n) void step##n(global uint *value) { uint v = *value; *value = STEP(n); }
EACH(FUNCTION)
#endif

KERNEL(test)
{
    LOAD;
#if SWITCH
#define CASE(n) case n: STEP(n); break;
    switch (item) { EACH(CASE) }
#elif SWITCH_OF_CALLS
#define CASE(n) case n: step##n(values + item); break;
    switch (item) { EACH(CASE) }
    v = values[item];
#elif FUNCTIONS
#define CALL(n) step##n(values + item);
    EACH(CALL)
    v = values[item];
#elif STATEMENTS
#define STATEMENT(n) STEP(n);
    EACH(STATEMENT) EACH(STATEMENT) EACH(STATEMENT) EACH(STATEMENT)
#elif VARIABLES
#define KEEP(n) uint kept##n = STEP(n);
#define USE(n) STEP(n); v ^= kept##n;
    EACH(KEEP)
    EACH(USE)
#elif LOOP
    for (uint round = 0; round < rounds; round++) STEP(round);
#endif
    values[item] = v;
}
#endif
