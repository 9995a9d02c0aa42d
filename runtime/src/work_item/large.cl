// The items take 2^BITS cells by turns, and the nth to take one adds the nth odd number, so n items leave n squared.
// An item outside the range is counted in the cell after the last.
kernel void SYM(test)(global uint *cells, uint len, uint width, uint height, uint depth)
{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    uint index = (z * height + y) * width + x;
    bool inside = x < width && y < height && z < depth;
    atomic_add(cells + (inside ? index % (1u << BITS) : len), inside ? (index >> BITS) * 2 + 1 : 1);
}
