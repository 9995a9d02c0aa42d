typedef TYPE SYM(type);

// Each work-item changes its own copy of the first argument.
kernel void SYM(test)(global SYM(type) *changed, global SYM(type) *kept, SYM(type) first, uchar step, SYM(type) second)
{
    size_t me = get_global_id(0);
    *(private uchar *)&first += me * step;
    changed[me] = first;
    kept[me] = second;
}
