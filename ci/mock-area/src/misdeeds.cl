// An arm that is right, or wrong in the way that DEED names.
void SYM(step)(volatile global uint *out)
{
#if DEED == 1
    this does not compile;
#elif DEED == 2
    out[0] = 99;
#elif DEED == 3
    out[0] = N;
    out[-1] = 0;
#elif DEED == 4
    *(volatile global uint *)(size_t)(out[0] & 8) = 0;
#elif DEED == 5
    while (out[0] != N) {}
#else
    out[0] = N;
#endif
}
