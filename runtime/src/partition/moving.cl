kernel void stir_image(write_only image2d_t to, read_only image2d_t from, uchar salt)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(to, at, (read_imageui(from, at) * 5 + (uint)salt) & 255u);
}
