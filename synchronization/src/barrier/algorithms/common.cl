#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// One dimension. The group's size is a power of two up to 256, and the tile has twice as many elements.
#define ARGUMENTS global const uint *in, global uint *out, local uint *tile
#define LOAD \
    uint me = get_local_id(0), size = get_local_size(0), item = get_global_id(0); \
    tile[me] = in[item]; \
    WAIT

// Two dimensions. The group is a square with a side of up to 8, and the tile has four elements per item.
#define TILE_IDS \
    uint x = get_local_id(0), y = get_local_id(1), side = get_local_size(0); \
    uint column = get_global_id(0), row = get_global_id(1), left = column - x, top = row - y
