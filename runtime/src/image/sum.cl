// Adds up a pixel of the first `count` images. The items lie `step` pixels apart, from the far corner backwards.
#define ADD(index, image) \
    if (index < count) \
        sum += whole ? read_imagef(image, sampler, at) : read_imagef(image, sampler, convert_float2(at) + 0.5f);

kernel void SYM(test)(write_only image2d_t to, sampler_t sampler, uint whole, uint count, int step,
    read_only image2d_t a, read_only image2d_t b, read_only image2d_t c, read_only image2d_t d,
    read_only image2d_t e, read_only image2d_t f, read_only image2d_t g)
{
    int2 at = get_image_dim(to) - 1 - step * (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    ADD(0, a) ADD(1, b) ADD(2, c) ADD(3, d) ADD(4, e) ADD(5, f) ADD(6, g)
    write_imagef(to, at, sum);
}
