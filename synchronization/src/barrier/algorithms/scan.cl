// Every item gets the sum of its group's inputs up to its own.
kernel void SYM(test)(ARGUMENTS)
{
    LOAD;
    FORM
}

// form: two_barriers
for (uint distance = 1; distance < size; distance *= 2) {
    uint before = me >= distance ? tile[me - distance] : 0;
    WAIT;
    tile[me] += before;
    WAIT;
}
out[item] = tile[me];

// form: guarded_halves
for (uint distance = 1; distance < size; distance *= 2) {
    uint before;
    if (me >= distance) before = tile[me - distance];
    WAIT;
    if (me >= distance) tile[me] += before;
    WAIT;
}
out[item] = tile[me];

// form: swapped_pointers
local uint *from = tile, *to = tile + size;
for (uint distance = 1; distance < size; distance *= 2) {
    if (me < distance) to[me] = from[me];
    else to[me] = from[me] + from[me - distance];
    WAIT;
    local uint *old = from;
    from = to, to = old;
}
out[item] = from[me];

// form: up_and_down_sweep
uint own = tile[me], distance = 1;
for (uint active = size / 2; active > 0; active /= 2, distance *= 2) {
    WAIT;
    if (me < active) tile[distance * (2 * me + 2) - 1] += tile[distance * (2 * me + 1) - 1];
}
WAIT;
if (me == 0) tile[size - 1] = 0;
for (uint active = 1; active < size; active *= 2) {
    distance /= 2;
    WAIT;
    if (me < active) {
        uint right = distance * (2 * me + 2) - 1, left = tile[right - distance];
        tile[right - distance] = tile[right];
        tile[right] += left;
    }
}
WAIT;
out[item] = tile[me] + own;

// form: fan_out
for (uint bit = 1; bit < size; bit *= 2) {
    if (me & bit) tile[me] += tile[(me & ~(bit - 1)) - 1];
    WAIT;
}
out[item] = tile[me];

// form: shift_to_exclusive
uint own = tile[me], before = me ? tile[me - 1] : 0;
WAIT;
tile[me] = before;
WAIT;
if (me == size - 1)
    for (uint at = 1; at < size; at++) tile[at] += tile[at - 1];
WAIT;
out[item] = tile[me] + own;
