#ifdef DECLARED
constant sampler_t SYM(declared) = DECLARED;
#endif

kernel void SYM(test)(read_only IMAGE image, sampler_t sampler, global const float4 *points, global float *red)
{
    size_t me = get_global_id(0);
#ifdef DECLARED
    red[me] = read_imagef(image, SYM(declared), points[me].COORDINATES).x;
#else
    red[me] = read_imagef(image, sampler, points[me].COORDINATES).x;
#endif
}
