// Each item is told whose vector it gets. If DIVERGENT, the odd and the even items make calls of their own.
kernel void SYM(test)(global uint *places, uint run, global const uint *lens, global const uint *sources,
    global const T *in, global T *out)
{
    size_t item = ITEM_INDEX;
    places[item] = PLACE;
    if (!run)
        return;
#if DIVERGENT
    if (get_sub_group_local_id() % 2)
        STORE(sub_group_non_uniform_broadcast(LOAD(item, in), sources[item]), item, out);
    else
        STORE(sub_group_non_uniform_broadcast(LOAD(ITEM_COUNT + item, in), sources[item] * 2), item, out);
#else
    STORE(sub_group_broadcast(LOAD(item, in), sources[item]), item, out);
#endif
}
