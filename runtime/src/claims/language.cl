kernel void test(global uint *out)
{
#ifdef __OPENCL_C_VERSION__
    out[0] = __OPENCL_C_VERSION__;
#else
    // The macro came with OpenCL C 1.2.
    out[0] = 110;
#endif
    out[1] = __OPENCL_VERSION__;
    out[2] = 8 * sizeof(size_t);
#ifdef __IMAGE_SUPPORT__
    out[3] = __IMAGE_SUPPORT__;
#else
    out[3] = 0;
#endif
}
