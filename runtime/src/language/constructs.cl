// Each form gives a work-item's result from the LEN words of `in`, which `words` holds too. `reals` has their low bytes.
#define ARGUMENTS global uint *out, global const uint *in, constant uint *words, constant float *reals

#if FORM == CONSTANT_VARIABLES || FORM == CONSTANT_POINTER
constant uint SYM(scale) = 3;
constant ushort SYM(table)[8] = {2, 3, 5, 7, 11, 13};
constant struct { char tag; uint4 lanes; } SYM(record) = {-5, (uint4)(10, 20, 30, 40)};
#if FORM == CONSTANT_POINTER
constant ushort *constant SYM(middle) = &SYM(table)[2];
#endif
#elif FORM == FUNCTION_CALL || FORM == KERNEL_CALL || FORM == CALLED_KERNEL
#if FORM == FUNCTION_CALL
#define CALLEE void
#else
#define CALLEE kernel void
#endif
CALLEE SYM(callee)(ARGUMENTS);
#endif

kernel void SYM(test)(ARGUMENTS)
{
    uint me = get_global_id(0), word = in[me], result = 0;
#if FORM == IF_CHAIN
    if (word % 8 == 0)
        result = 0x80000001;
    else if (word % 8 == 1)
        result = ~word;
    else if (word % 8 == 2)
        result = in[0];
    else if (word % 8 < 6)
        result = word >> 8;
    else
        result = 77;
#elif FORM == SWITCH
    switch (word % 8) {
    case 0: result += 1;
    case 1: result += 10; break;
    default: result += 100;
    case 5: result += 1000; break;
    case 7: break;
    }
#elif FORM == FOR_LOOP
    for (uint turn = 0, at = word % LEN; turn < word >> 27; turn++, at++) {
        if (at == LEN)
            at = 0;
        result += in[at];
    }
#elif FORM == JUMPS
    uint at = me;
    do {
        if (in[at] % 2)
            continue;
        if (in[at] % 16 == 0)
            break;
        if (in[at] % 16 == 2)
            goto found;
        result++;
    } while (++at < LEN);
    result += 1000;
found:
#elif FORM == POINTER_CAST
    global const uchar *bytes = (global const uchar *)in;
    uchar4 copy = ((global const uchar4 *)bytes)[me];
    result = ((global const uint *)(bytes + 4 * (LEN - 1 - me)))[0] + ((private uchar *)&copy)[me % 4];
#elif FORM == CONSTANT_ARGUMENTS
    float sum = 0;
    for (uint at = 0; at < in[0] % 8 + 8; at++)
        sum += reals[3 * at];
    result = words[me] + (uint)(sum * reals[me]);
#elif FORM == CONSTANT_VARIABLES
    constant char text[] = "OpenCL";
    result = SYM(table)[word % 8] * SYM(scale) + SYM(table)[SYM(scale)] + text[me % 7];
    result += SYM(record).lanes.z + SYM(record).tag;
#elif FORM == CONSTANT_POINTER
    result = SYM(middle)[me % 4];
#else
    out[me] = 1;
    for (uint turn = 0; turn < word % 4; turn++)
        SYM(callee)(out, in, words, reals);
    result = out[me];
#endif
    out[me] = result;
}

#ifdef CALLEE
CALLEE SYM(callee)(ARGUMENTS)
{
    for (uint at = 0; at < get_global_id(0); at++)
        out[get_global_id(0)] += in[at];
}
#endif
