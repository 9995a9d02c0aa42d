// Item i gets the number of its group's inputs that are i modulo the group's size.
kernel void SYM(test)(ARGUMENTS)
{
    LOAD;
    local uint *bins = tile + size;
    bins[me] = 0;
    WAIT;
    FORM
    out[item] = bins[me];
}

// form: atomic
atomic_inc(bins + tile[size - 1 - me] % size);
WAIT;

// form: in_turns
for (uint turn = 0; turn < size; turn++) {
    if (me == turn) bins[tile[me] % size]++;
    WAIT;
}

// form: asynchronous_copy
event_t copied = async_work_group_copy(bins, in + item - me, size, 0);
wait_group_events(1, &copied);
uint count = 0;
for (uint at = 0; at < size; at++) count += bins[at] % size == me;
WAIT;
bins[me] = count;
