#define STEP { value = value * 3 + i; *out++ = value; }
#if FOR
#define LOOP(end) HINT for (i = 0; i < end; i++) STEP
#elif WHILE
#define LOOP(end) i = 0; HINT while (i < end) { STEP i++; }
#else
#define LOOP(end) i = 0; HINT do STEP while (++i < end);
#endif

// The compiler knows the length of the first loop, and not those of the others.
kernel void SYM(test)(global const uint *ends, global uint *out)
{
    uint i, value = ends[0];
    LOOP(KNOWN)
    for (int n = 0; n < UNKNOWN; n++) {
        uint end = ends[n];
        LOOP(end)
    }
}
