// Each item has a word in global, local and private memory. USE is given a generic pointer to one of them and
// must add 5 to it; the results are the three words, and what USE returns.
struct SYM(holder) { char before; uint *pointer; };

__attribute__((noinline)) uint SYM(add)(uint *word) { return *word += 5; }

__attribute__((noinline)) uint *SYM(next)(uint *word) { return word + 1; }

__attribute__((noinline)) uint SYM(read)(const uint *word) { return *word; }

__attribute__((noinline)) uint SYM(inner)(uint *word, uint *fallback) { return SYM(add)(word ? word : fallback); }

uint SYM(middle)(uint *fallback, uint *word) { return SYM(inner)(word, fallback); }

__attribute__((noinline)) uint SYM(outer)(uint *word) { uint own = 0; return SYM(middle)(&own, word); }

__attribute__((noinline)) uint SYM(by_bytes)(const void *from)
{
    uint copy;
    for (int byte = 0; byte < 4; byte++)
        ((uchar *)&copy)[byte] = ((const uchar *)from)[byte];
    return copy;
}

__attribute__((noinline)) void SYM(raise)(uint *word, uint by) { *word += by; }

// One function is called with each space in turn, through one variable.
uint SYM(in_turn)(uint *word, uint space, global uint *in_global, local uint *in_local, private uint *in_private, uint turn)
{
    uint *each = in_global;
    SYM(raise)(each, space == 0 ? 2 : 0);
    each = in_local;
    SYM(raise)(each, space == 1 ? 2 : 0);
    each = in_private;
    SYM(raise)(each, space == 2 ? 2 : 0);
    for (uint by = 0; by < 3 * turn; by++)
        SYM(raise)(word, by);
    return *word;
}

// The named pointers are NULL, which the compiler cannot know. Each bit of the result is one comparison.
uint SYM(nulls)(uint *word, uint space, global uint *no_global, local uint *no_local, private uint *no_private)
{
    uint *plain = NULL, *none = space == 0 ? (uint *)no_global : space == 1 ? (uint *)no_local : (uint *)no_private;
    bool back = space == 0 ? !(global uint *)plain : space == 1 ? !(local uint *)plain : !(private uint *)plain;
    return (none == NULL) + 2 * (none == plain) + 4 * (none == no_global) + 8 * (none == no_local)
        + 16 * (none == no_private) + 32 * (none != word) + 64 * back;
}

#define IS_FENCE(p) ((get_fence(p) & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)) == 0)
#define PER_SPACE(use, p) (space == 0 ? use(global, p) : space == 1 ? use(local, p) : use(private, p))

#define DIRECT(p) (*p += 5)
#define FUNCTION(p) SYM(add)(p)
#define RETURNED(p) (SYM(next)(p)[-1] += 5)
#define STORED(p) (holders[turn].pointer = p, SYM(add)(holders[1 - other].pointer))
#define INTEGER(p) (*(uint *)(uintptr_t)p += 5)
#define CAST_BACK(p) (space == 0 ? *(global uint *)p += 5 : space == 1 ? *(local uint *)p += 5 : (*(private uint *)p += 5))
#define TO_SPACE(p) (*p += 5, space == 0 ? to_global(p) == in_global : space == 1 ? to_local(p) == in_local : to_private(p) == in_private)
#define ODD_BYTE(space, p) ((space uchar *)(p) + 1 + me % 7)
#define TO_SPACE_UNALIGNED(p) (*p += 5, space == 0 ? to_global(ODD_BYTE(, p)) == ODD_BYTE(global, in_global) \
    : space == 1 ? to_local(ODD_BYTE(, p)) == ODD_BYTE(local, in_local) : to_private(ODD_BYTE(, p)) == ODD_BYTE(private, in_private))
#define TO_OTHER_SPACE(p) (*p += 5, (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL))
#define FENCE(p) (*p += 5, IS_FENCE(p))
#define COMPARE(p) (*p += 5, (p == (uint *)in_global) + 2 * (p == (uint *)in_local) + 4 * (p == (uint *)in_private) + 8 * (p != NULL))
#define BUILT_IN(p) (vstore2(vload2(0, p) + (uint2)(5, 0), 0, p), *p)
#define CHAIN(p) SYM(outer)(p)
#define VOLATILE(p) (kept = p, *(volatile uint *)kept += 5, SYM(read)(kept))
#define CONST(p) (*p += 5, SYM(read)((const uint *)p))
#define BYTES(p) (*p += 5, SYM(by_bytes)(p))
#define ADD_RETYPED(space, p) (*(space uint *)(short *)(void *)p += 5)
#define RETYPED(p) PER_SPACE(ADD_RETYPED, p)
#define IS_AFTER(space, p) (SYM(next)(p) > in_##space && in_##space + 1 >= p && !(p < in_##space) && SYM(next)(p) - p == 1)
#define ORDER(p) (*p += 5, PER_SPACE(IS_AFTER, p))
#define NULLS(p) (*p += 5, SYM(nulls)(p, space, other ? in_global : 0, other ? in_local : 0, other ? in_private : 0))
#define IN_TURN(p) SYM(in_turn)(p, space, in_global, in_local, in_private, turn)
#define ACROSS_BARRIER(p) (*p += 2, barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), *p += 3)
#define IS_TOLD(space, p) (IS_FENCE(in_##space) && to_##space(in_##space) == in_##space && to_##space((space uint *)p) == in_##space)
#define NAMED(p) (*p += 5, PER_SPACE(IS_TOLD, p))

kernel void SYM(test)(global uint *words, global uint *results, local uint *shared, uint turn, uint other)
{
    uint me = get_global_id(0), space = SPACE, own[2] = {300 + me, 0};
    global uint *in_global = words + 2 * me;
    local uint *in_local = shared + 2 * get_local_id(0);
    private uint *in_private = own;
    struct SYM(holder) holders[2] = {{0, NULL}, {0, NULL}};
    uint *volatile kept;
    in_local[0] = 200 + me;
    in_local[1] = 0;
    uint *pointer = space == 0 ? (uint *)in_global : space == 1 ? (uint *)in_local : (uint *)in_private;
    results[3 * me] = USE(pointer);
    results[3 * me + 1] = *in_local;
    results[3 * me + 2] = *in_private;
}
