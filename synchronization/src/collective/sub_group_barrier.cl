// Each sub-group exchanges values among its own items, as a work-group does in `barrier`.
// `starts` says where its slots begin in local and in global memory.
#define ROUND(round) do { \
        if (IN_LOCAL) near[me] = value; \
        if (IN_GLOBAL) far[me] = ~value; \
        BARRIER; \
        uint peer = (me + 1 + (round) * (size / 3)) % size; \
        if (IN_LOCAL) value = value * 31 + near[peer]; \
        if (IN_GLOBAL) value = value * 33 + far[size - 1 - peer]; \
        BARRIER; \
    } while (0)

kernel void SYM(test)(global uint *places, uint rounds, global const uint *lens, global uint *values,
                      global const uint2 *starts, local uint *near, global uint *far)
{
    size_t item = ITEM_INDEX;
    uint me = get_sub_group_local_id(), size = TEAM_LEN, value = values[item];
    near += starts[item].x;
    far += starts[item].y;
    places[item] = PLACE;
    FORM
    values[item] = value;
}

// form: together
for (uint round = 0; round < rounds; round++) ROUND(round);

// form: beside_barriers
for (uint round = 0; round < rounds; round++) {
    ROUND(round);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
}

// form: odd_ones_branch
if (get_sub_group_id() % 2)
    for (uint round = 0; round < rounds; round++) ROUND(round);

// form: even_ones_return
if (get_sub_group_id() % 2 == 0) return;
for (uint round = 0; round < rounds; round++) ROUND(round);

// form: own_trip_counts
for (uint round = 0; round < rounds * (get_sub_group_id() % 3); round++) ROUND(round);
