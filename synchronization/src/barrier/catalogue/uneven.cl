// All items run the first `together` rounds, which have barriers. Then each runs on alone, for EXTRA rounds.
#define ROUND(r) do { if ((r) < together) STEP(r); else v = v * 3 + (r); } while (0)

kernel void SYM(test)(SHARED, uint together)
{
    IDS;
    uint v = values[item], rounds = together + (EXTRA);
    FORM
    values[item] += v;
}

// form: for
for (uint r = 0; r < rounds; r++) ROUND(r);

// form: break
for (uint r = 0;; r++) {
    ROUND(r);
    if (r + 1 == rounds) break;
}

// form: nested
for (uint outer = 0; outer < rounds; outer += 2)
    for (uint r = outer; r < min(outer + 2, rounds); r++) ROUND(r);
