// Reports a pointer without following it. The other arguments are there for the tests of invalid calls.
kernel void SYM(test)(global uchar *pointer, global uintptr_t *value, local uint *scratch, constant uint *table, uint2 number)
{
    *value = (uintptr_t)pointer;
}
