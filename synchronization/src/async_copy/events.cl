// Every form fetches the group's three tiles. `tiles` is 3, which the compiler cannot know.
#define FETCH(tile, event) async_work_group_copy(near + (tile) * len, far + (tile) * len, len, event)

event_t SYM(fetch)(local uint *near, global const uint *far, uint len, uint tile, event_t event)
{
    return FETCH(tile, event);
}

kernel void SYM(test)(global const uint *in, global uint *out, local uint *near, uint len, uint tiles)
{
    global const uint *far = in + GROUP_INDEX * 3 * len;
    FORM
    for (uint at = LOCAL_INDEX; at < 3 * len; at += GROUP_LEN)
        out[GROUP_INDEX * 3 * len + at] = near[3 * len - 1 - at];
}

// form: shared
event_t all = FETCH(0, 0);
FETCH(1, all);
all = FETCH(2, all);
wait_group_events(1, &all);
// form: listed
event_t each[3];
each[0] = FETCH(0, 0);
each[1] = FETCH(1, 0);
each[2] = FETCH(2, 0);
wait_group_events(3, each);
// form: last_first
event_t first = FETCH(0, 0), second = FETCH(1, 0), third = FETCH(2, 0);
wait_group_events(1, &third);
wait_group_events(1, &second);
wait_group_events(1, &first);
// form: loop
event_t all = 0;
for (uint tile = 0; tile < tiles; tile++) all = FETCH(tile, all);
wait_group_events(1, &all);
// form: one_ahead
event_t current = FETCH(0, 0);
for (uint tile = 1; tile < tiles; tile++) {
    event_t next = FETCH(tile, 0);
    wait_group_events(1, &current);
    current = next;
}
wait_group_events(1, &current);
// form: branch
event_t all = FETCH(0, 0);
if (GROUP_INDEX % 2) {
    FETCH(1, all);
    FETCH(2, all);
} else {
    async_work_group_strided_copy(near + len, far + len, 2 * len, 1, all);
}
wait_group_events(1, &all);
// form: call
event_t all = FETCH(0, 0);
for (uint tile = 1; tile < tiles; tile++) all = SYM(fetch)(near, far, len, tile, all);
wait_group_events(1, &all);
// form: prefetch
if (LOCAL_INDEX < 3) prefetch(far + LOCAL_INDEX * len, len);
event_t all = async_work_group_copy(near, far, 3 * len, 0);
wait_group_events(1, &all);
