// With a prototype and casts, since some compilers warn without them and -Werror is among the options.
float blend(float a, float b, float c);
float blend(float a, float b, float c) { return a * b + c; }

// The operands come from the item's id, so that nothing is folded. Every result is exact under every option.
kernel void answer(global int *out)
{
    float x = (float)(get_global_id(0) + 3);
    local int shared;
    shared = convert_int_rte(blend(x, x + 1, x));
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = shared + convert_int_rte(fmax(x, 2.0f) * 100);
#ifdef __FAST_RELAXED_MATH__
    out[1] = 1;
#else
    out[1] = 0;
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
    out[2] = (int)sizeof(1.5);
#endif
    out[3] = as_int((x + 2) / x);
    out[4] = as_int(sqrt(x));
}
