
// One work-item fills or drains the pipe, which gives the order of its packets. `moved` counts the calls that worked.
kernel void SYM(fill)(write_only pipe SYM(packet) p, global SYM(packet) *packets, uint count, global uint *moved) {
    uint n = 0;
    while (n < count && write_pipe(p, packets + n) == 0) n++;
    *moved = n;
}

kernel void SYM(drain)(read_only pipe SYM(packet) p, global SYM(packet) *packets, uint count, global uint *moved) {
    uint n = 0;
    while (n < count && read_pipe(p, packets + n) == 0) n++;
    *moved = n;
}
