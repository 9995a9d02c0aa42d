// Reads the pixel at each point, with the function of `family`.
#if SAMPLED
#define CALL(function, at) function(image, sampler, AT(at))
#else
#define CALL(function, at) function(image, AT(at))
#endif
#if DEPTH
#define READ(at) as_uint4((float4)(CALL(read_imagef, at)))
#elif HALVES
#define READ(at) as_uint4(convert_float4(CALL(read_imageh, at)))
#else
#define READ(at) (family == 0 ? as_uint4(CALL(read_imagef, at)) \
    : family == 1 ? as_uint4(CALL(read_imagei, at)) : CALL(read_imageui, at))
#endif

kernel void SYM(test)(ACCESS IMAGE image, uint family, global const float4 *points, global uint4 *colours
#if SAMPLED
    , sampler_t sampler, uint whole
#endif
) {
    size_t me = get_global_id(0);
    int4 pixel = convert_int4(points[me]);
#if SAMPLED
    colours[me] = whole ? READ(pixel) : READ(points[me]);
#else
    colours[me] = READ(pixel);
#endif
}
