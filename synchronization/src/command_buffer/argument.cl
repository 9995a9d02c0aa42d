// Writes the number that the arguments after the first stand for.
typedef struct { uchar tag; uint words[5]; } SYM(Record);
typedef struct { global const uint *word; } SYM(Link);

// Counts in 32s the words of `near` that a write to `far` leaves, which are too few if `near` is too small.
uint SYM(intact)(local volatile uint *near, local volatile uint *far, uint words) {
    uint intact = 0;
    for (uint i = 0; i < words; i++) near[i] = i;
    for (uint i = 0; i < words; i++) far[i] = ~i;
    for (uint i = 0; i < words; i++) intact += near[i] == i && far[i] == ~i;
    return intact / 32;
}

kernel void SYM(test)(global uint *out, PARAMETERS) { *out = NUMBER; }
