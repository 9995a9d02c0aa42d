// Calls one work-item function and no other, so a driver that sets up only what a kernel uses must notice it.
kernel void SYM(test)(global uint *count, global ulong *answers, uint room)
{
    uint ticket = atomic_inc(count);
    if (ticket < room) {
        answers[3 * ticket] = ASK(0);
        answers[3 * ticket + 1] = ASK(1);
        answers[3 * ticket + 2] = ASK(2);
    }
}
