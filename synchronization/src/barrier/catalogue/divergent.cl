// Only the items that pass GUARD add to their mark. No item's id is `never`, and `twice` is 2.
#define MARK (marks[item] += v)

void SYM(mark_unless)(global uint *mark, uint v, bool skip)
{
    if (skip) return;
    *mark += v;
}

kernel void SYM(test)(SHARED, global uint *marks, uint never, uint twice)
{
    IDS;
    uint v = values[item];
    OPEN
    FORM
    CLOSE
    values[item] += v;
}

// form: if
if (GUARD) MARK;

// form: untaken_return
if (GUARD) {
    if (me == never) return;
    MARK;
}

// form: untaken_return_after
if (GUARD) {
    MARK;
    if (me == never) return;
}

// form: untaken_return_in_else
if (GUARD) MARK;
else if (me == never) return;

// form: untaken_return_in_loop
for (uint k = 0; k < (GUARD ? twice : 0); k++) {
    if (me + k == never) return;
    if (k == 1) MARK;
}

// form: bounds_checks
if (me >= never) return;
if (GUARD) {
    if (item >= never) return;
    uint old = marks[item];
    if (item + 1 >= never) return;
    marks[item] = old + v;
}

// form: skipped_loop
if (GUARD)
    for (uint k = 0; k <= me % 4; k++) marks[item] += k ? 1 : v - me % 4;

// form: switch
switch (GUARD ? me % 3 : 3) {
case 0: marks[item] += 1;
case 1: marks[item] += v - (me % 3 == 0); break;
case 2: MARK;
}

// form: goto
if (!(GUARD)) goto past;
if (me == never) goto past;
MARK;
past:;

// form: return_in_call
SYM(mark_unless)(marks + item, v, !(GUARD));
