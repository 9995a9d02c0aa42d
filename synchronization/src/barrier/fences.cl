// Each round, every item publishes its value in each fenced space and folds in those of two other items.
// Without the first barrier it reads too early; without the second it overwrites a value still to be read.
kernel void SYM(test)(global uint *values, global uint *slots, local uint *near, uint pitch, uint rounds)
{
    uint me = LOCAL_INDEX, size = GROUP_LEN;
    global uint *far = slots + GROUP_INDEX * pitch;
    uint value = values[ITEM_INDEX];
    for (uint round = 0; round < rounds; round++) {
        if (IN_LOCAL) near[me] = value;
        if (IN_GLOBAL) far[me] = ~value;
        BARRIER;
        uint peer = (me + 1 + round * (size / 3)) % size;
        if (IN_LOCAL) value = value * 31 + near[peer];
        if (IN_GLOBAL) value = value * 33 + far[size - 1 - peer];
        BARRIER;
    }
    values[ITEM_INDEX] = value;
}
