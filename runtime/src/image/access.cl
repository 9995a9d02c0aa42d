// Each item reads its pixel into `seen`, or overwrites it with `fresh`, or does one after the other.
kernel void SYM(test)(ACCESS IMAGE image, global uint4 *seen, global const uint4 *fresh, global uint *size)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    size_t me = (z * get_global_size(1) + y) * get_global_size(0) + x;
#if SAMPLED
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    seen[me] = DECODE(READ(image, nearest, POSITION));
#elif READS
    seen[me] = DECODE(READ(image, POSITION));
#endif
#if WRITES
    WRITE(image, POSITION, ENCODE(fresh[me]));
#endif
    if (me == 0) {
        size[0] = get_image_width(image);
        size[1] = SECOND;
        size[2] = THIRD;
    }
}
