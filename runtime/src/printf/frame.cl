#define CALL(index) case index: *returned = ARM(index, print)(values, i); break;

kernel void test(uint arm, global const uchar *values, int count, global int *returned)
{
    for (int i = 0; i < count; i++)
        switch (arm) { EACH_ARM(CALL) }
}
