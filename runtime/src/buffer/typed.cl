// Each arm reverses an array of its own type, from `table` if that is asked for and otherwise from `from`.
#define CALL(index) case index: ARM(index, move)(to, from, table, use_table, me, mirror); break;

kernel void test(uint arm, global uchar *to, global const uchar *from, constant uchar *table, uint use_table)
{
    size_t me = get_global_id(0), mirror = get_global_size(0) - 1 - me;
    switch (arm) { EACH_ARM(CALL) }
}
