// The spaces are numbered: 0 is global, 1 local and 2 private.
#define PICK(type, space, in_global, in_local, in_private) \
    ((space) == 0 ? (type *)(in_global) : (space) == 1 ? (type *)(in_local) : (type *)(in_private))

// Whether the qualifier functions agree that `p` points into `space`.
#define IS_IN(space, p) ((get_fence(p) & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)) == 0 \
    && ((space) == 0 ? to_global(p) != 0 : (space) == 1 ? to_local(p) != 0 : to_private(p) != 0))
