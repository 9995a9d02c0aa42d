// An item's role says whether it makes the call, and whether the result is defined. All others report 0.
#define ACTIVE 1
#define DEFINED 2

// A bitfield whose four words differ.
#define BITS (uint4)(x, ~x, x * 5, x * 7)

// A cluster's size must be a constant.
#define CLUSTERED(function, operands) \
    (cluster == 1 ? function(operands, 1) : cluster == 2 ? function(operands, 2) \
    : cluster == 4 ? function(operands, 4) : cluster == 8 ? function(operands, 8) \
    : cluster == 16 ? function(operands, 16) : cluster == 32 ? function(operands, 32) \
    : cluster == 64 ? function(operands, 64) : function(operands, 128))
#define AND_DELTA(value) value, (int)a

uint SYM(word)(uint4 bits, uint index) { return index == 0 ? bits.x : index == 1 ? bits.y : index == 2 ? bits.z : bits.w; }

kernel void SYM(test)(global uint *places, uint cluster, global const uint *lens, global uint *width,
    global const uint2 *roles, global const T *in, global T *out)
{
    size_t item = ITEM_INDEX;
    uint role = roles[item].x, a = roles[item].y;
    T x = in[item], result = 0;
    if (cluster && (ALL_ACTIVE || role & ACTIVE))
        result = CALL;
    out[item] = role & DEFINED ? result : (T)0;
    places[item] = PLACE;
    if (item == 0)
        *width = get_max_sub_group_size();
}
