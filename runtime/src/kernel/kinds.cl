typedef struct { uchar tag; uint value; } SYM(record);

kernel void SYM(test)(ARGUMENTS)
{
    // An odd size in front of a wide type, which the driver must still align.
    narrow[2] = small;
    wide[1] = (uint16)(record.value);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = narrow[2];
    out[1] = wide[1].sf + record.tag;
    out[2] = (size_t)wide % sizeof(uint16);
    out[3] = table[1];
    out[4] = vector.z;
#if IMAGES
    out[5] = read_imageui(image, sampler, (int2)(5, 0)).x;
#endif
}
