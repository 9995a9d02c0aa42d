kernel void SYM(test)(read_only IMAGE image, sampler_t sampler, global const float4 *points, global float *red)
{
    size_t me = get_global_id(0);
    red[me] = read_imagef(image, sampler, points[me].COORDINATES).x;
}
