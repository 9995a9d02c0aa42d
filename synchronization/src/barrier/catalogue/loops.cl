// STEP(0) to STEP(n - 1), where n is below 4 and the same for a whole group.
uint SYM(looped)(global uint *tally, local uint *ring, uint v, uint n)
{
    for (uint r = 0;; r++) {
        if (r == n) return v;
        CALL(r);
    }
}

kernel void SYM(test)(SHARED, global const uint *numbers, uint given)
{
    IDS;
    uint v = values[item], n = NUMBER;
    FORM
    values[item] += v;
}

// form: for
for (uint r = 0; r < n; r++) STEP(r);

// form: while
uint left = n;
while (left--) STEP(n - 1 - left);

// form: do_while
uint r = 0;
if (n) do STEP(r); while (++r < n);

// form: goto
uint r = 0;
again:
if (r < n) {
    STEP(r);
    r++;
    goto again;
}

// form: break
for (uint r = 0; r < 8; r++) {
    if (r == n) break;
    STEP(r);
}

// form: break_between_barriers
for (uint r = 0;; r++) {
    ring[me] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (r == n) break;
    v = v * 31 + ring[(me + 1) % size] + r;
    tally[item]++;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// form: continue
for (uint r = 0; r < 2 * n; r++) {
    if (r & 1) continue;
    STEP(r / 2);
}

// form: return
for (uint r = 0; r < 8; r++) {
    if (r == n) {
        values[item] += v;
        return;
    }
    STEP(r);
}

// form: two_latches
uint r = 0;
while (r < n) {
    if (r & 1) {
        STEP(r);
        r++;
        continue;
    }
    r++;
    STEP(r - 1);
}

// form: barrier_first
for (uint r = 0; r < n; r++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    ring[me] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 31 + ring[(me + 1) % size] + r;
    tally[item]++;
}

// form: one_barrier_two_phases
for (uint phase = 0; phase < 2 * n; phase++) {
    if (phase & 1) {
        v = v * 31 + ring[(me + 1) % size] + phase / 2;
        tally[item]++;
    } else {
        ring[me] = v;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// form: barrier_in_condition
for (uint r = 0; ring[me] = v, barrier(CLK_LOCAL_MEM_FENCE), r < n; barrier(CLK_LOCAL_MEM_FENCE)) {
    v = v * 31 + ring[(me + 1) % size] + r++;
    tally[item]++;
}

// form: nested
for (uint outer = 0; outer < n; outer += 2)
    for (uint r = outer; r < min(outer + 2, n); r++) STEP(r);

// form: nested_exit
for (uint outer = 0; outer < 4; outer++)
    for (uint inner = 0; inner < 2; inner++) {
        if (2 * outer + inner == n) goto done;
        STEP(2 * outer + inner);
    }
done:;

// form: consecutive
uint r = 0;
for (; r < n / 2; r++) STEP(r);
for (; r < n; r++) STEP(r);

// form: conditional_barriers
for (uint r = 0; r < 4; r++) {
    if (r < n) ring[me] = v;
    if (r < n) barrier(CLK_LOCAL_MEM_FENCE);
    if (n > r) v = v * 31 + ring[(me + 1) % size] + r, tally[item]++;
    if (n > 0) barrier(CLK_LOCAL_MEM_FENCE);
}

// form: uneven_inner_loop
for (uint r = 0; r < n; r++) {
    for (uint k = 0; k < me % 5; k++) tally[item] += k;
    STEP(r);
    for (uint k = me % 5; k > 0; k--) tally[item] -= k - 1;
}

// form: per_item_counter
for (uint at = me; at < n * size; at += size) STEP(at / size);

// form: state_machine
for (uint state = 0, r = 0; state != 3;) {
    switch (state) {
    case 0: state = r < n ? 1 : 3; break;
    case 1: STEP(r); state = 2; break;
    default: r++; state = 0;
    }
}

// form: call_in_loop
for (uint r = 0; r < n; r++) CALL(r);

// form: loop_in_call
v = SYM(looped)(tally, ring, v, n);

// form: flags_in_variable
cl_mem_fence_flags flags = n & 1 ? CLK_LOCAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE;
for (uint r = 0; r < n; r++) {
    ring[me] = v;
    barrier(flags);
    v = v * 31 + ring[(me + 1) % size] + r;
    tally[item]++;
    barrier(flags);
}
