// Copies bytes and flips the bits of `key` in each. `to` may be `from`.
kernel void SYM(test)(global uchar *to, global const uchar *from, uint len, uchar key)
{
    for (size_t i = get_global_id(0); i < len; i += get_global_size(0))
        to[i] = from[i] ^ key;
}
