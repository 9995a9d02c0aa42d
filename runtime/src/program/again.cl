#if defined(HEADER)
#include "value.h"
#elif defined(TINY)
// The sum of two denormal numbers that the compiler cannot know.
#define VALUE as_int(as_float(*out & 7) + as_float(*out >> 8 & 7))
#elif defined(EXTRA)
#define VALUE 2
kernel void extra(global int *out) { *out = 0; }
#else
#define VALUE 1
#endif

kernel void answer(global int *out) { *out = VALUE; }
