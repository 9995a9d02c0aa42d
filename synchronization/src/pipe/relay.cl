// Moves packets from one pipe to the next, and adds to each.
kernel void SYM(relay)(read_only pipe SYM(packet) from, write_only pipe SYM(packet) to) {
    SYM(packet) packet;
    if (read_pipe(from, &packet) != 0) return;
    packet.w += 1;
    write_pipe(to, &packet);
}
