
global uchar launches = SALT;

kernel void count(global uchar *out, uchar step)
{
    *out = launches + step;
    launches = launches * 3 + 1;
}
