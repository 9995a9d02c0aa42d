// The exchange of `fences.cl`, through a read-write image with one pixel per item.
// Whatever else the barrier fences takes the value on a detour, so the result needs every flag.
kernel void SYM(test)(read_write IMAGE image, global uint *values, global uint *far, local uint *near, uint rounds)
{
    uint me = LOCAL_INDEX, size = GROUP_LEN, value = values[ITEM_INDEX];
    int4 sides = (int4)(get_local_size(0), get_local_size(1), get_local_size(2), 1);
    int4 own = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    int4 corner = own - (int4)(get_local_id(0), get_local_id(1), get_local_id(2), 0);
    for (uint round = 0; round < rounds; round++) {
        write_imageui(image, own.COORDINATES, (uint4)(value));
        if (IN_LOCAL) near[me] = value;
        if (IN_GLOBAL) far[GROUP_INDEX * size + me] = value;
        BARRIER;
        int peer = (me + 1 + round * (size / 3)) % size;
        int4 at = corner + (int4)(peer % sides.x, peer / sides.x % sides.y, peer / sides.x / sides.y, 0);
        uint got = read_imageui(image, at.COORDINATES).w;
        if (IN_LOCAL) got = 2 * near[peer] - got;
        if (IN_GLOBAL) got = 2 * far[GROUP_INDEX * size + peer] - got;
        value = value * 31 + got;
        BARRIER;
    }
    values[ITEM_INDEX] = value;
}
