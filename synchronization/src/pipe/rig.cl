// A team is one work-item, a work-group or a sub-group. In each round it moves `run` packets per item, and each item
// logs 1 if that worked, 0 if it was refused, and 2 if a call failed within a valid reservation.
#if IS_PLAIN
#define MOVE(verb, index, pointer) verb##_pipe(p, pointer)
#define ROUND(verb, step) { uint k = 0; step; outcome = code == 0 ? 1 : code < 0 ? 0 : 2; }
#else
#define MOVE(verb, index, pointer) verb##_pipe(p, id, index, pointer)
#define ROUND(verb, step) \
    reserve_id_t id = TEAM(reserve_##verb##_pipe)(p, len * run); \
    outcome = is_valid_reserve_id(id); \
    if (outcome) { \
        for (uint k = run; k-- > 0;) { step; if (code != 0) outcome = 2; } \
        TEAM(commit_##verb##_pipe)(p, id); \
    }
#endif

#define ROUNDS(verb, step) \
    uint me = get_global_id(0), len = TEAM_LEN, lane = (PLACE) & 0xffff; \
    places[me] = PLACE; \
    if (IS_IDLE) return; \
    for (uint round = 0; round < (VIA_LOOP ? rounds : 1); round++) { \
        global SYM(packet) *mine = packets + (me * rounds + round) * run; \
        uint outcome; \
        int code; \
        ROUND(verb, step) \
        outcomes[me * rounds + round] = outcome; \
    }

#if VIA_PRIVATE
#define STAGE SYM(packet) own; SYM(packet) *staged = &own
#else
#define STAGE local SYM(packet) *staged = shared + get_local_id(0)
#endif
#if VIA_PRIVATE || VIA_LOCAL
#define WRITE STAGE; *staged = mine[k]; code = MOVE(write, lane * run + k, staged)
#define READ STAGE; code = MOVE(read, lane * run + k, staged); if (code == 0) mine[k] = *staged
#else
#define WRITE code = MOVE(write, lane * run + k, mine + k)
#define READ code = MOVE(read, lane * run + k, mine + k)
#endif

#define PARAMETERS \
    global SYM(packet) *packets, global uint *places, global uint *outcomes, local SYM(packet) *shared, uint run, \
    uint rounds
#if VIA_FUNCTION
__attribute__((noinline)) void SYM(writer)(write_only pipe SYM(packet) p, PARAMETERS) { ROUNDS(write, WRITE) }
__attribute__((noinline)) void SYM(reader)(pipe SYM(packet) p, PARAMETERS) { ROUNDS(read, READ) }
#define BODY(function, verb, step) SYM(function)(p, packets, places, outcomes, shared, run, rounds);
#else
#define BODY(function, verb, step) ROUNDS(verb, step)
#endif
kernel void SYM(put)(write_only pipe SYM(packet) p, PARAMETERS) { BODY(writer, write, WRITE) }
kernel void SYM(take)(read_only pipe SYM(packet) p, PARAMETERS) { BODY(reader, read, READ) }

#undef MOVE
#undef ROUND
#undef ROUNDS
#undef STAGE
#undef WRITE
#undef READ
#undef PARAMETERS
#undef BODY
