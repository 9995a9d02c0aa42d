// Adds each item's id along AXIS to its own element, so an item that is missing or repeated shows too.
kernel void SYM(test)(global uint *ids, uint len)
{
    size_t position = get_global_id(AXIS) - get_global_offset(AXIS);
    if (position < len)
        ids[position] += (uint)get_global_id(AXIS);
    else
        ids[len] = 1;
}
