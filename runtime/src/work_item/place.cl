// Counts this item's visit and gives its position in the range whose three offsets and three sizes are `bounds`.
// An item outside the range is counted after the last position and gets -1, so a wrong id overruns nothing.
long place(global const ulong *bounds, global uint *visits)
{
    ulong x = get_global_id(0) - bounds[0], y = get_global_id(1) - bounds[1], z = get_global_id(2) - bounds[2];
    bool inside = x < bounds[3] && y < bounds[4] && z < bounds[5];
    long position = inside ? (z * bounds[4] + y) * bounds[3] + x : bounds[3] * bounds[4] * bounds[5];
    atomic_inc(visits + position);
    return inside ? position : -1;
}
