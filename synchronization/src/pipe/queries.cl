#define ASK answers[0] = get_pipe_max_packets(p); answers[1] = get_pipe_num_packets(p);
kernel void SYM(ask_reading)(read_only pipe SYM(packet) p, global uint *answers) { ASK }
kernel void SYM(ask_writing)(write_only pipe SYM(packet) p, global uint *answers) { ASK }
#undef ASK
