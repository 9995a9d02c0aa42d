// Each group loads its `room` bytes of local memory, makes one copy, and shows what those bytes are afterwards.
// An element at either end of both sides is left out. No barrier follows the wait, which must be enough.
kernel void SYM(test)(global T *all_far, global const uchar *before, global uchar *after, local T *all_near,
    uint room, uint pitch, uint count, uint stride)
{
    global T *far = all_far + GROUP_INDEX * pitch + 1;
    local T *near = all_near + 1;
    local uchar *bytes = (local uchar *)all_near;
    for (uint at = LOCAL_INDEX; at < room; at += GROUP_LEN)
        bytes[at] = before[GROUP_INDEX * room + at];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = COPY;
    wait_group_events(1, &copied);
    for (uint at = LOCAL_INDEX; at < room; at += GROUP_LEN)
        after[GROUP_INDEX * room + at] = bytes[at];
}
