kernel void SYM(test)(global uchar *to, global const uchar *from, uchar salt)
{
    size_t me = get_global_id(0);
    to[me] = from[me] * 5 + salt;
}
