kernel void test(global uint *out)
{
#ifdef __OPENCL_C_VERSION__
    out[0] = __OPENCL_C_VERSION__;
#else
    // The macro came with OpenCL C 1.2.
    out[0] = 110;
#endif
    // After OpenCL 2.0 any greater value will do.
    out[1] = min(__OPENCL_VERSION__, 201);
    out[2] = 8 * sizeof(size_t);
#ifdef __IMAGE_SUPPORT__
    out[3] = __IMAGE_SUPPORT__;
#else
    out[3] = 0;
#endif
}
