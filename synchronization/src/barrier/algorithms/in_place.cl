// Every item gets the sum of its group's inputs. A compiler sees more in a call than in a variable: that all items
// get the same size, or that an id is the counter of its own loop over the items.
kernel void SYM(test)(ARGUMENTS)
{
    // Even an unused variable would make the later calls redundant.
#if CALLS_ID
#define ME get_local_id(0)
#else
    uint ME = get_local_id(0);
#endif
#if CALLS_SIZE
#define SIZE get_local_size(0)
#else
    uint SIZE = get_local_size(0);
#endif
    tile[ME] = in[get_global_id(0)];
    WAIT;
    FORM
    out[get_global_id(0)] = tile[0];
}

// form: doubling
for (uint gap = 1; gap < SIZE; gap *= 2) {
    if (ME % (2 * gap) == 0) tile[ME] += tile[ME + gap];
    WAIT;
}

// form: doubling_in_bounds
for (uint gap = 1; gap < SIZE; gap *= 2) {
    if (ME + gap < SIZE && ME % (2 * gap) == 0) tile[ME] += tile[ME + gap];
    WAIT;
}

// form: barrier_first
for (int gap = 1; gap < SIZE; gap <<= 1) {
    WAIT;
    if (2 * gap * ME < SIZE) tile[2 * gap * ME] += tile[2 * gap * ME + gap];
}
WAIT;

// form: halving
for (size_t gap = SIZE / 2; gap > 0; gap /= 2) {
    if (ME < gap) tile[ME] += tile[ME + gap];
    WAIT;
}

// form: left_by_break
for (uint parts = 2;; parts *= 2) {
    if (parts > SIZE) break;
    if (ME < SIZE / parts) tile[ME] += tile[ME + SIZE / parts];
    WAIT;
}

// form: strided_walk
uint sum = 0;
for (uint at = ME; at < SIZE * SIZE; at += SIZE) sum += tile[at / SIZE];
WAIT;
if (ME == SIZE - 1) tile[0] = sum;
WAIT;
