// Each item loads the vector at its place in `tile`, and then stores another there. `len` elements are in use.
#define JOIN(name, width) name##width
#define WIDE(name, width) JOIN(name, width)
#define LOAD WIDE(vload, WIDTH)
#define STORE WIDE(vstore, WIDTH)
#if IN_CONSTANT
#define TABLE constant
#else
#define TABLE global const
#endif

kernel void SYM(test)(global T *memory, TABLE T *table, global const T *fresh, global T *loaded,
    global const uint *places, uint shift, uint len)
{
    uint me = get_local_id(0), place = places[me];
#if IN_LOCAL
    local T tile[(MOST_ITEMS + 1) * WIDTH];
    for (uint at = me; at < len; at += get_local_size(0))
        tile[at] = memory[at];
    barrier(CLK_LOCAL_MEM_FENCE);
#elif IN_PRIVATE
    T tile[(MOST_ITEMS + 1) * WIDTH];
    for (uint at = 0; at < len; at++)
        tile[at] = table[at];
#else
    global T *tile = memory;
#endif

#if IN_CONSTANT
    STORE(LOAD(place, table + shift), me, loaded);
#else
    STORE(LOAD(place, tile + shift), me, loaded);
#endif
    STORE(LOAD(me, fresh), place, tile + shift);

#if IN_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = me; at < len; at += get_local_size(0))
        memory[at] = tile[at];
#elif IN_PRIVATE
    // The host gives `shift` twice, so that the compiler cannot pass the stored vector by the array.
    for (uint at = 0; at < WIDTH; at++)
        memory[place * WIDTH + shift + at] = tile[place * WIDTH + places[get_local_size(0)] + at];
#endif
}
