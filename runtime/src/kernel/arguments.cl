// The narrow arguments on either side make a driver pad the one between them.
kernel void SYM(test)(global T *out, uchar before, T value, uchar after, global uchar *neighbours)
{
    *out = value;
    neighbours[0] = before;
    neighbours[1] = after;
}
