// Runs many instances of one litmus program. A team is a work-item per thread of the program; it runs an
// instance per round. A set is the teams that share work-groups. Groups past the last set only make traffic.
// `places` shuffles them all: it has each group's number, and then for each thread the team of each work-item.

// The host's `Layout`, which explains the fields.
typedef struct {
    uint sets, width, rounds, groups_per_set, first_thread, threads;
    uint instance_step, location_step, cells_per_set;
    uint patience, allowance, seed, strays, rows, traffic, scratch_pitch;
} Layout;

uint scramble(uint bits) {
    bits *= 0x9e3779b1u;
    return bits ^ (bits >> 15);
}

// Each work-item has a word of its own in every row, so the cache lines are contended without a race.
void disturb(volatile global uint *scratch, Layout l, uint bits, uint count) {
    for (uint i = 0; i < count; i++) {
        bits = scramble(bits + i);
        volatile global uint *word = scratch + bits % l.rows * l.scratch_pitch + get_global_id(0);
        if (bits & 0x300) *word = bits; else bits += *word;
    }
}

#define POLL \
    if (count >= l.threads || !budget) break; \
    count = ARRIVALS, budget--;
#define CALL(index) case index: ARM(index, run_part)(part, x, y, z, row, pitch); break;

void play(uint arm, Layout l, global const uint *places, volatile SPACE ATOMIC *cells, global T *seen,
          volatile global uint *scratch) {
    uint id = get_local_id(0), group = places[get_group_id(0)], set = group / l.groups_per_set;
    uint thread = l.first_thread + group % l.groups_per_set + id / l.width;
    uint team = places[get_num_groups(0) + thread * l.width + id % l.width];
    uint pitch = l.sets * l.rounds * l.width, budget = l.patience;
    for (uint round = 0; round < l.rounds; round++) {
        uint instance = round * l.width + team;
        volatile SPACE ATOMIC *x = cells + instance * l.instance_step, *y = x + l.location_step;
        volatile SPACE ATOMIC *z = y + l.location_step, *arrived = z + l.location_step;
        global T *row = seen + set * l.rounds * l.width + instance;
        uint part = (round + set) % CONTROL_EVERY == 0 ? MAX_THREADS + thread : thread;
        uint bits = scramble(l.seed + round * MAX_THREADS + thread);

        // The rendezvous is relaxed, so it orders nothing, and bounded, so it needs no forward progress.
        T count = ARRIVE + 1;
        for (budget += l.allowance;;) { POLLS }

        disturb(scratch, l, bits, bits % (l.strays + 1));
        switch (arm) { EACH_ARM(CALL) }
        row[(REGISTERS + thread) * pitch] = count == l.threads ? VALUE(1) : VALUE(0);
    }
}

// The hint keeps CPU compilers from vectorizing every arm across work-items, which takes five times as long.
__attribute__((vec_type_hint(uint4)))
kernel void test(uint arm, global const Layout *layout, global const uint *places, global T *memory, global T *seen,
                 volatile global uint *scratch, local T *shared) {
    Layout l = *layout;
    uint set = places[get_group_id(0)] / l.groups_per_set;
#if IS_LOCAL
    volatile local ATOMIC *cells = (volatile local ATOMIC *)shared;
    for (uint i = get_local_id(0); i < l.cells_per_set; i += get_local_size(0)) shared[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    volatile global ATOMIC *cells = (volatile global ATOMIC *)memory + min(set, l.sets) * l.cells_per_set;
#endif
    if (set < l.sets)
        play(arm, l, places, cells, seen, scratch);
    else
        disturb(scratch, l, l.seed + set, l.traffic);
#if IS_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < l.cells_per_set && set < l.sets; i += get_local_size(0))
        memory[set * l.cells_per_set + i] = shared[i];
#endif
}
