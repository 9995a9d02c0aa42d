uint shift(uint value);

constant uint steps[3] = {10, 20, 30};

kernel void scale(global uint *values)
{
    size_t id = get_global_id(0), me = id - get_global_offset(0);
    values[me] = shift(values[me] * FACTOR) + steps[id % 3];
}
