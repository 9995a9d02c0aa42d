// Each round, the group combines its values in one cell, and every item folds the result into its own.
// A swap fails only when another item's has succeeded, so `size` tries are enough.
bool SYM(try_swap)(volatile SPACE uint *cell, uint *seen, uint v)
{
    uint expected = *seen;
    *seen = atomic_cmpxchg(cell, expected, COMBINE(expected, v));
    return *seen == expected;
}

kernel void SYM(test)(global uint *values, SPACE uint *cells, uint rounds)
{
    uint me = get_local_id(0), size = get_local_size(0), v = values[get_global_id(0)];
    volatile SPACE uint *cell = cells + CELL;
    for (uint round = 0; round < rounds; round++) {
        if (me == size - 1) *cell = START;
        barrier(FENCE);
        FORM
        barrier(FENCE);
        v = v * 31 + *cell;
        barrier(FENCE);
    }
    values[get_global_id(0)] = v;
}

// form: built_in
ATOMIC(cell, v);

// form: retry
uint seen = atomic_or(cell, 0), expected, tries = 0;
do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, COMBINE(expected, v));
} while (seen != expected && ++tries < size);

// form: retry_in_call
uint seen = START;
for (uint tries = 0; tries < size && !SYM(try_swap)(cell, &seen, v); tries++) {}

// form: retry_in_nested_loops
for (uint row = 0; row < rounds; row++)
    for (uint column = row; column < size; column += rounds)
        for (uint tries = 0; column == me && tries < size; tries++) {
            uint expected = atomic_or(cell, 0);
            if (atomic_cmpxchg(cell, expected, COMBINE(expected, v)) == expected) break;
        }
