// n is the same for a whole group. 0: nothing. 1: STEP(1). 2: STEP(2), STEP(1). 3: STEP(3).
#define FINISH do { if (THEN_BARRIER) STEP(9); values[item] += v; return; } while (0)

uint SYM(chosen)(global uint *tally, local uint *ring, uint v, uint n)
{
    if (n == 0) return v;
    if (n == 3) return CALL(3);
    if (n == 2) CALL(2);
    return CALL(1);
}

kernel void SYM(test)(SHARED, global const uint *numbers, uint given)
{
    IDS;
    uint v = values[item], n = NUMBER;
    FORM
    FINISH;
}

// form: separate_ifs
if (n == 2) STEP(2);
if (n == 1 || n == 2) STEP(1);
if (n == 3) STEP(3);

// form: else_if
if (n == 1) {
    STEP(1);
} else if (n == 2) {
    STEP(2);
    STEP(1);
} else if (n == 3) {
    STEP(3);
}

// form: nested
if (n > 0) {
    if (n < 3) {
        if (n == 2) STEP(2);
        STEP(1);
    } else {
        STEP(3);
    }
}

// form: switch
switch (n) {
case 1: STEP(1); break;
case 2: STEP(2); STEP(1); break;
case 3: STEP(3); break;
}

// form: fall_through
switch (n) {
case 2: STEP(2);
case 1: STEP(1);
case 0: break;
default: STEP(3);
}

// form: early_return
if (n == 0) FINISH;
if (n == 3) {
    STEP(3);
    FINISH;
}
if (n == 2) STEP(2);
STEP(1);

// form: goto
if (n == 0) goto done;
if (n == 1) goto last;
STEP(n);
if (n == 3) goto done;
last:
STEP(1);
done:;

// form: shared_first_barrier
ring[me] = v;
barrier(CLK_LOCAL_MEM_FENCE);
if (n > 0) {
    v = v * 31 + ring[(me + 1) % size] + n;
    tally[item]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (n == 2) STEP(1);
}

// form: shared_last_barrier
if (n > 0) {
    if (n == 2) STEP(2);
    ring[me] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 31 + ring[(me + 1) % size] + (n == 3 ? 3 : 1);
    tally[item]++;
}
barrier(CLK_LOCAL_MEM_FENCE);

// form: ternary
v = n == 0 ? v : step_call(tally, ring, n == 2 ? step_call(tally, ring, v, 2) : v, n == 3 ? 3 : 1);

// form: short_circuit
(void)(n > 0 && (CALL(n), n == 2) && CALL(1));

// form: returns_in_call
v = SYM(chosen)(tally, ring, v, n);

// form: never_taken
if (me > given + size) {
    STEP(7);
    return;
}
if (n > 0) STEP(n);
if (n == 2) STEP(1);

// form: always_taken
if (me < given + size) {
    if (n > 0) STEP(n);
    if (n == 2) STEP(1);
}
