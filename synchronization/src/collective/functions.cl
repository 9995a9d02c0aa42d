// Two calls in a row, so that the second finds whatever the first left behind.
kernel void SYM(test)(global uint *places, uint pick, global const uint *lens, global const T *in, global T *out)
{
    size_t item = ITEM_INDEX, count = ITEM_COUNT, width = get_local_size(0), height = get_local_size(1);
    uint source = pick % TEAM_LEN;
    T first = CALL(in[item], source), second = CALL(in[count + item], (TEAM_LEN - 1 - source));
    out[item] = first;
    out[count + item] = second;
    places[item] = PLACE;
}
