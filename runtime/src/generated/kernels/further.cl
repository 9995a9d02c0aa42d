
kernel void SYM(place)(global uchar *out, uint4 v)
{
    out[ITEM] = ITEM + get_global_size(0) / 4 + 3 * get_global_size(1) + get_global_offset(0) / 4
        + 5 * get_global_offset(1) + 64 * get_work_dim() + v.x + (v.w >> 24);
}

kernel void SYM(gather)(global uchar *out, ushort a, uint b, uint2 c, uint16 d)
{
    out[ITEM] = ITEM + a + 3 * (a >> 8) + 5 * b + 7 * (b >> 24) + 9 * c.x + 11 * (c.y >> 24) + 13 * d.s0
        + 15 * (d.sf >> 24);
}

typedef struct { uchar bytes[40]; } SYM(record);

kernel void SYM(look_up)(global uchar *out, constant uchar *table, SYM(record) record)
{
    out[ITEM] = table[ITEM] + record.bytes[ITEM % 40] + record.bytes[39];
}

kernel void SYM(reverse)(global uchar *out, global const uchar *in, local uint8 *first, local uint8 *second)
{
    size_t me = get_local_id(0) + get_local_size(0) * get_local_id(1);
    first[me] = in[ITEM];
    second[me] = 7 * me;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ITEM] = first[get_local_size(0) * get_local_size(1) - 1 - me].s7 + second[me].s0;
}

kernel void SYM(follow)(global uchar *out, uint2 address)
{
    global const uchar *in = (global const uchar *)((size_t)address.y << 16 << 16 | address.x);
    out[ITEM] = in[ITEM] + 9;
}

#ifdef __IMAGE_SUPPORT__
uchar SYM(weigh)(uint4 pixel) { return pixel.x + 3 * pixel.y + 5 * pixel.z + 7 * pixel.w; }

// No coordinate is near the edge of a pixel, whether it is normalized or not.
kernel void SYM(sample)(global uchar *out, read_only image2d_t image, sampler_t sampler)
{
    float2 at = (convert_float2((int2)(ITEM % 8, ITEM / 8 % 8) * 3 - 4) + 0.3f) * 0.125f;
    out[ITEM] = SYM(weigh)(read_imageui(image, sampler, at));
}

kernel void SYM(paint)(write_only image2d_t image, global const uchar *in)
{
    int width = get_image_width(image);
    write_imageui(image, (int2)(ITEM % width, ITEM / width), (uint4)(in[ITEM]) ^ (uint4)(0, 1, 2, 3));
}

kernel void SYM(scan)(global uchar *out, read_only image1d_buffer_t image)
{
    out[ITEM] = SYM(weigh)(read_imageui(image, (int)ITEM));
}
#endif

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_pipes)
kernel void SYM(put)(write_only pipe uchar line, global const uchar *in)
{
    for (int k = 0; k < 4; k++) {
        uchar packet = in[k];
        write_pipe(line, &packet);
    }
}

kernel void SYM(take)(global uchar *out, read_only pipe uchar line)
{
    for (int k = 0; k < 4; k++)
        read_pipe(line, out + k);
}
#endif
#undef ITEM
