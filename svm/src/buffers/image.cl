// Copies the pixels of one image to another, adding 1 to each.
kernel void SYM(test)(write_only image1d_buffer_t to, read_only image1d_buffer_t from)
{
    int x = get_global_id(0);
    write_imageui(to, x, read_imageui(from, x) + 1);
}
