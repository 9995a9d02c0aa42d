kernel void SYM(test)(global uint *runs, uint step) { atomic_add(runs, step); }

kernel __attribute__((reqd_work_group_size(2, 1, 1))) void SYM(pairs)(global uint *runs, uint step)
{
    atomic_add(runs, step);
}
