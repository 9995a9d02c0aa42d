// The kernels of every program, also of those that a host program builds with a SALT of its own.
// A work-item looks after the byte or the pixel of this number.
#define ITEM (get_global_id(0) + 16 * get_global_id(1))

kernel void SYM(bump)(global uchar *data, uchar step)
{
    data[ITEM] = data[ITEM] * 5 + step + SALT;
}

kernel void SYM(add)(global uchar *out, global const uchar *in, uchar step)
{
    out[ITEM] = (in ? in[ITEM] * 3 : 1) + step + SALT;
}
