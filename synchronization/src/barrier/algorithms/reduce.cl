// Every item gets the sum of its group's inputs.
#define ADD_IF(condition, distance) if (condition) tile[me] += tile[me + (distance)]

kernel void SYM(test)(ARGUMENTS)
{
    LOAD;
    FORM
    out[item] = tile[0];
}

// form: halving
for (uint half_size = size / 2; half_size > 0; half_size /= 2) {
    ADD_IF(me < half_size, half_size);
    WAIT;
}

// form: interleaved
for (uint distance = 1; distance < size; distance *= 2) {
    ADD_IF(me % (2 * distance) == 0, distance);
    WAIT;
}

// form: strided_index
for (int distance = 1; distance < size; distance <<= 1) {
    int at = 2 * distance * me;
    if (at < size) tile[at] += tile[at + distance];
    WAIT;
}

// form: unrolled
if (size >= 256) { ADD_IF(me < 128, 128); WAIT; }
if (size >= 128) { ADD_IF(me < 64, 64); WAIT; }
if (size >= 64) { ADD_IF(me < 32, 32); WAIT; }
for (uint distance = min(size / 2, 16u); distance; distance >>= 1) { ADD_IF(me < distance, distance); WAIT; }

// form: rounding_up
uint left = size;
do {
    uint kept = (left + 1) / 2;
    ADD_IF(me + kept < left, kept);
    left = kept;
    WAIT;
} while (left > 1);

// form: butterfly
for (uint bit = 1; bit < size; bit *= 2) {
    uint other = tile[me ^ bit];
    WAIT;
    tile[me] += other;
    WAIT;
}

// form: private_sum
uint sum = tile[me];
for (uint distance = size >> 1; distance > 0; distance >>= 1) {
    if (me < distance) tile[me] = sum = sum + tile[me + distance];
    WAIT;
}

// form: two_serial_levels
if (me < 4)
    for (uint at = me + 4; at < size; at += 4) tile[me] += tile[at];
WAIT;
if (me == 0)
    for (uint at = 1; at < min(size, 4u); at++) tile[0] += tile[at];
WAIT;
