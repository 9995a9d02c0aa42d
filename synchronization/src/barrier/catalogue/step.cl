// One exchange round the group. The value depends on both barriers, and the tally shows how often it ran.
#define STEP(salt) do { \
        ring[me] = v; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        v = v * 31 + ring[(me + 1) % size] + (salt); \
        tally[item]++; \
        barrier(CLK_LOCAL_MEM_FENCE); \
    } while (0)

#define SHARED global uint *values, global uint *tally, local uint *ring
#define IDS uint me = get_local_id(0), size = get_local_size(0), item = get_global_id(0)

uint step_call(global uint *tally, local uint *ring, uint v, uint salt)
{
    IDS;
    STEP(salt);
    return v;
}
#define CALL(salt) (v = step_call(tally, ring, v, salt))

// The first item's number, for all.
uint from_first(local uint *ring, uint number)
{
    if (get_local_id(0) == 0) ring[0] = number;
    barrier(CLK_LOCAL_MEM_FENCE);
    number = ring[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return number;
}
