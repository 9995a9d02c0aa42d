// Each item has a word in global, local and private memory. USE is given a generic pointer to one of them and
// must add 5 to it; the results are the three words, and what USE returns.
struct SYM(holder) { char before; uint *pointer; };

__attribute__((noinline)) uint SYM(add)(uint *word) { return *word += 5; }

__attribute__((noinline)) uint *SYM(next)(uint *word) { return word + 1; }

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
#define FENCE(p) (*p += 5, (get_fence(p) & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)) == 0)
#define COMPARE(p) (*p += 5, (p == (uint *)in_global) + 2 * (p == (uint *)in_local) + 4 * (p == (uint *)in_private) + 8 * (p != NULL))
#define BUILT_IN(p) (vstore2(vload2(0, p) + (uint2)(5, 0), 0, p), *p)

kernel void SYM(test)(global uint *words, global uint *results, local uint *shared, uint turn, uint other)
{
    uint me = get_global_id(0), space = SPACE, own[2] = {300 + me, 0};
    global uint *in_global = words + 2 * me;
    local uint *in_local = shared + 2 * get_local_id(0);
    private uint *in_private = own;
    struct SYM(holder) holders[2] = {{0, NULL}, {0, NULL}};
    in_local[0] = 200 + me;
    in_local[1] = 0;
    uint *pointer = space == 0 ? (uint *)in_global : space == 1 ? (uint *)in_local : (uint *)in_private;
    results[3 * me] = USE(pointer);
    results[3 * me + 1] = *in_local;
    results[3 * me + 2] = *in_private;
}
