// `memory` begins with a counter that each group ticks when it starts and when it ends. From byte HEAD it has
// the objects: one region for all groups, or one each.
#if defined(DECLARED) && !IS_LOCAL
volatile global DECLARED declared[MOST_REGIONS * ELEMENTS];

kernel void copy(uint arm, global uchar *memory, uint bytes, uint inward) {
    volatile global uchar *objects = (volatile global uchar *)declared;
    for (uint i = get_global_id(0); i < bytes; i += get_global_size(0)) {
        if (inward) objects[i] = memory[HEAD + i];
        else memory[HEAD + i] = objects[i];
    }
}
#endif

#define STEP(index) case index: KEEP ARM(index, call)(object, operand, expected, &flags); APART(index, now); break;

HINT kernel void test(uint arm, global uchar *memory, global step_t *script, uint steps, uint width, uint patience
#if IS_LOCAL && !defined(DECLARED)
                 , local word *given
#endif
) {
#ifdef TICK
    // The first group waits a while for company, so that the two sets of calls overlap in time.
    size_t region = 0;
    if (get_local_id(0) == 0 && TICK == 0) {
        uint ticks;
#define POLL ticks = TICKS; if (ticks != 1 || !patience--) break;
        for (;;) { POLLS }
        ((global uint *)memory)[1] = ticks;
    }
#else
    size_t region = get_group_id(0) * ELEMENTS * width;
#endif
    global uchar *home = memory + HEAD + region;

#if IS_LOCAL
#ifdef DECLARED
    volatile local DECLARED given[ELEMENTS];
#endif
    volatile local uchar *objects = (volatile local uchar *)given;
    for (uint i = get_local_id(0); i < ELEMENTS * width; i += get_local_size(0)) objects[i] = home[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#elif defined(DECLARED)
    volatile global uchar *objects = (volatile global uchar *)declared + region;
#else
    volatile global uchar *objects = home;
#endif

#ifdef ENDURES
    endure(arm, objects, script + get_global_id(0), steps, width);
#else
    word last = 0;
    for (uint i = 0; i < steps; i++) {
        global step_t *now = script + get_global_id(0) * steps + i;
        uint flags = now->flags, element = now->element;
#if SUB_GROUPS
        if (flags & SHARED) now->element = element += get_sub_group_id() * SUB_GROUP_ELEMENTS;
#endif
        volatile OBJECTS void *object = objects + (SAME_ADDRESS ? script->element : element) * width;
        word operand = SAME_OPERAND ? script[i].operand : now->operand + (flags & CHASE ? last : 0);
        word expected = now->value ^ (flags & RETRY ? last : 0);
        if (!(flags & IDLE)) switch (arm) { EACH_ARM(STEP) }
        now->value = last;
        now->flags = flags | DONE;
    }
#endif

#ifdef TICK
    if (get_local_id(0) == 0) TICK;
#elif IS_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < ELEMENTS * width; i += get_local_size(0)) home[i] = objects[i];
#endif
}
