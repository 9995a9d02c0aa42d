#define COPY(to, text) for (uint at = 0; at < sizeof(text) && at < ROOM; at++) to[at] = (text)[at]

__kernel_exec(4, float4) void hinted(global uint *out) { *out = 1; }
kernel_exec(1, int) void hinted_too(global uint *out) { *out = 2; }

kernel void test(global uint *line, global uchar *file, global uchar *function, global uint *endian, global uint *versions)
{
#line 700 "some folder/a name.cl"

    *line = __LINE__;
    COPY(file, __FILE__);
    COPY(function, __func__);
#ifdef __ENDIAN_LITTLE__
    *endian = __ENDIAN_LITTLE__;
#else
    *endian = 0;
#endif
    *versions++ = CL_VERSION_1_0;
    *versions++ = CL_VERSION_1_1;
    *versions++ = CL_VERSION_1_2;
#if __OPENCL_C_VERSION__ >= 200
    *versions++ = CL_VERSION_2_0;
#endif
#if __OPENCL_C_VERSION__ >= 300
    *versions++ = CL_VERSION_3_0;
#endif
}
