// Takes turns with the host at a plain payload. The flag is odd when it is the kernel's turn. The kernel
// leaves when it has waited `steps` in all, and says how many turns it took.
kernel void SYM(test)(volatile global atomic_uint *flag, global uint *payload, uint len, uint rounds, uint steps,
                      global uint *taken)
{
    uint round = 0, left = steps;
    for (; round < rounds && observe(flag, 2 * round + 1, &left); round++) {
        for (uint i = 0; i < len; i++)
            payload[i] = payload[i] * 5 + round;
        PUBLISH(flag, 2 * round + 2);
    }
    *taken = round;
}
