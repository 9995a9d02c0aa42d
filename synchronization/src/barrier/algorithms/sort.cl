// Each group sorts its inputs, which are below 1024.
void SYM(order)(local uint *low, local uint *high)
{
    uint a = *low, b = *high;
    if (a > b) *low = b, *high = a;
}

kernel void SYM(test)(ARGUMENTS)
{
    LOAD;
    FORM
    out[item] = tile[me];
}

// form: bitonic_swap
for (uint run = 2; run <= size; run *= 2)
    for (uint bit = run / 2; bit > 0; bit /= 2) {
        uint other = me ^ bit;
        if (other > me) {
            if (me & run) SYM(order)(tile + other, tile + me);
            else SYM(order)(tile + me, tile + other);
        }
        WAIT;
    }

// form: bitonic_select
for (uint run = 2; run <= size; run *= 2)
    for (uint bit = run / 2; bit > 0; bit /= 2) {
        uint own = tile[me], other = tile[me ^ bit];
        WAIT;
        tile[me] = !(me & bit) == !(me & run) ? min(own, other) : max(own, other);
        WAIT;
    }

// form: until_no_swap
local uint *swapped = tile + size;
for (uint pass = 0, again = 1; again && pass < size; pass++) {
    if (me == 0) *swapped = 0;
    for (uint parity = 0; parity < 2; parity++) {
        WAIT;
        if (me % 2 == parity && me + 1 < size && tile[me] > tile[me + 1]) {
            SYM(order)(tile + me, tile + me + 1);
            atomic_inc(swapped);
        }
    }
    WAIT;
    again = *swapped;
    WAIT;
}

// form: rank
uint own = tile[me], rank = 0;
for (uint at = 0; at < size; at++) rank += tile[at] < own || (tile[at] == own && at < me);
WAIT;
tile[rank] = own;
WAIT;

// form: merge
for (uint run = 1; run < size; run *= 2) {
    uint own = tile[me], sibling = (me ^ run) & ~(run - 1), low = 0, high = run;
    while (low < high) {
        uint middle = (low + high) / 2, other = tile[sibling + middle];
        if (other < own || (other == own && sibling < me)) low = middle + 1;
        else high = middle;
    }
    WAIT;
    tile[(me & ~(2 * run - 1)) + (me & (run - 1)) + low] = own;
    WAIT;
}

// form: radix
local uint *ones = tile + size;
for (uint bit = 0; bit < 10; bit++) {
    uint own = tile[me], set = own >> bit & 1;
    ones[me] = set;
    WAIT;
    for (uint distance = 1; distance < size; distance *= 2) {
        uint before = me >= distance ? ones[me - distance] : 0;
        WAIT;
        ones[me] += before;
        WAIT;
    }
    tile[set ? size - ones[size - 1] + ones[me] - 1 : me - ones[me]] = own;
    WAIT;
}
