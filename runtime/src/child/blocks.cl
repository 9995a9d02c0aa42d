// Every form sets `y` to x * a + b, with blocks. `a` is 3 and `b` is 7, which the compiler cannot know.
#if defined(FORM_program_variable)
constant uint SYM(one) = 1;
uint (^constant SYM(product))(uint, uint) = ^uint(uint x, uint a) { return x * a * SYM(one) + get_global_offset(0); };
#elif defined(FORM_program_typedefs)
typedef uint (^SYM(of_two))(uint, uint);
typedef float (^SYM(of_real))(float, int);
constant SYM(of_two) SYM(product) = ^(uint x, uint a) { return x * a; };
constant SYM(of_two) SYM(sum) = ^(uint x, uint b) { return x + b; };
constant SYM(of_real) SYM(scaled) = ^(float real, int by) { return real * by; };
#elif defined(FORM_constant_data) || defined(FORM_pointer_spaces)
constant uint SYM(table)[] = {0, 1, 2, 3, 4, 5, 6, 7};
#elif defined(FORM_in_function)
uint SYM(affine)(uint x, uint a, uint b)
{
    typedef uint (^step)(uint);
    const step scale = ^(uint v) {
        typedef short (^narrow)(short);
        narrow same = ^(short s) { return s; };
        return v * same(a);
    };
    return ^(uint v) { return ^(ushort more) { return v + more; }(b); }(scale(x));
}
#endif

struct SYM(pair) { short a; uint b; };
struct SYM(nest) { char pad; struct SYM(pair) pairs[2]; };
union SYM(either) { uint bits; float real; };
enum SYM(count) { SYM(none), SYM(once) };

kernel void SYM(test)(global uint *values, global uint *spare, local uint *shared, uint a, uint b)
{
    size_t me = get_global_id(0);
    uint x = values[me], y = 0;
#if defined(FORM_program_variable)
    y = SYM(product)(x, a) + b;
#elif defined(FORM_program_typedefs)
    SYM(of_two) first = ^(uint v, uint w) { return v; };
    y = SYM(sum)(SYM(product)(first(x, 0), SYM(scaled)(0.5f, 2 * a)), b);
#elif defined(FORM_constant_data)
    uint (^scale)(uint) = ^(uint v) { return v * SYM(table)[a]; };
    y = ^(uint v, uint one) { return v + SYM(table)[b] * one; }(scale(x), SYM(table)[1]);
#elif defined(FORM_in_function)
    y = SYM(affine)(x, a, b);
#elif defined(FORM_captured_copies)
    volatile uint more = b;
    struct SYM(pair) pair = {a, 0};
    uint (^affine)(void) = ^{ return x * pair.a + more; };
    x = pair.a = more = 0;
    y = affine();
#elif defined(FORM_nested)
    uint (^outer)(uint) = ^(uint v) {
        uint factor = a;
        uint (^middle)(uint) = ^(uint w) {
            uint (^inner)(uint) = ^(uint u) { return ^{ return u * factor; }() + b; };
            return inner(w);
        };
        factor = 0;
        return middle(v);
    };
    b = 0;
    y = outer(x);
#elif defined(FORM_structs)
    struct SYM(pair) pair = {a, x};
    struct SYM(nest) nest = {1, {{0, 0}, {b, 0}}};
    struct SYM(pair) (^affine)(struct SYM(pair), struct SYM(nest)) = ^struct SYM(pair)(struct SYM(pair) p, struct SYM(nest) n) {
        p.b = p.b * p.a + n.pairs[1].a * n.pad;
        return p;
    };
    y = affine(pair, nest).b + (pair.b - x);
#elif defined(FORM_many_arguments)
    typedef char three[3];
    three ones = {0, 0, 1};
    union SYM(either) either = {x};
    y = ^uint(three c, union SYM(either) e, enum SYM(count) n, float2 v, uchar d0, short d1, int d2, int d3, int d4, int d5,
              int d6, int d7, int d8, int d9, int d10, int d11, uint last) {
        return e.bits * c[2] * n * (uint)v.y + d0 - d1 + d2 - d3 + d4 - d5 + d6 - d7 + d8 - d9 + d10 - d11 + last;
    }(ones, either, SYM(once), (float2)(0, a), 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, -341 + 1024, b);
#elif defined(FORM_private_pointers)
    struct SYM(pair) pairs[2] = {{0, 0}, {a, b}};
    uint *(^update)(uint *, struct SYM(pair) *) = ^(uint *v, struct SYM(pair) *p) {
        struct SYM(pair) *(^next)(struct SYM(pair) *) = ^(struct SYM(pair) *q) { return q + 1; };
        *v = *v * next(p)->a + next(p)->b;
        return v;
    };
    y = update(&x, pairs) == &x ? x : 0;
#elif defined(FORM_pointer_spaces)
    typedef global uint *in_global;
    in_global (^put)(in_global, local uint *) = ^in_global(in_global all, local uint *own) {
        *own = a;
        all[me] = x * a;
        return all + me;
    };
    constant uint *(^entry)(constant uint *) = ^(constant uint *table) { return table + b; };
    y = *put(spare, shared + get_local_id(0));
    y += *entry(SYM(table)) + shared[get_local_id(0)] - a;
#elif defined(FORM_for_clauses)
    uint (^times)(uint) = ^(uint v) { return v * a; };
    for (uint power = times(1); power < times(27); power = times(power))
        y += x;
    y += b;
#elif defined(FORM_while_loops)
    uint (^left)(void) = ^{ return spare[me]; };
    uint (^plus)(uint) = ^(uint v) { return v + x; };
    for (spare[me] = a; left() && spare[me] < 9;)
        spare[me]--, y = plus(y);
    while (left() < b && spare[me] < 9)
        spare[me]++, y = plus(y) - x + 1;
#elif defined(FORM_declared_in_loops)
    uint turn = 0;
    do {
        typedef uint (^part)(void);
        const part next = ^{ return x + turn; };
        turn++;
        y += next();
    } while (turn < a);
    for (uint rest = a; rest < b; rest++)
        y += ^{ return rest == a ? b - a : 0; }();
#elif defined(FORM_branches)
    int (^is_odd)(uint) = ^(uint v) { return (int)(v & 1); };
    uint (^scale)(uint) = ^(uint v) { return v * a; };
    if (is_odd(x)) {
        y = ^(uint v) { return v * a + a; }(x - 1);
    } else {
        typedef uint (^step)(uint);
        const step own = ^(uint v) { return v * a * 2; };
        y = own(x / 2);
    }
    y += is_odd(x >> 1) ? scale(2) + 1 : scale(3) - 2;
#elif defined(FORM_switch_cases)
    uint (^kind)(uint) = ^(uint v) { return v % a; };
    switch (kind(x)) {
    case 0:
        y = ^{ return x * a + b; }();
        break;
    case 1: {
        uint (^own)(uint) = ^(uint v) { return v * a + a; };
        y = own(x - 1) + b;
        break;
    }
    default:
        y = x * a + b + kind(x) - 2;
    }
#elif defined(FORM_jumps_within)
    y = ^uint(uint sum) {
        for (uint turn = 0;; turn++) {
            if (turn % 2)
                continue;
            switch (turn / 2) {
            case 0: case 1: case 2: sum += x; break;
            case 3: goto rest;
            default: return 0;
            }
        }
    rest:
        for (uint turn = 0; turn < 99; turn++, sum++)
            if (turn == b)
                break;
        return sum;
    }(a - 3);
#elif defined(FORM_empty)
    void (^nothing)(void) = ^{};
    nothing();
    y = x * a + b;
#elif defined(FORM_built_ins)
    spare[me] = b;
    y = ^{ atomic_add(spare + get_global_id(0), mad_hi(x, 0u, x) * abs(-(int)a)); return spare[me]; }();
#elif defined(FORM_barrier)
    uint (^mirrored)(uint) = ^(uint v) {
        shared[get_local_id(0)] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        v = shared[get_local_size(0) - 1 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        return v;
    };
    size_t mirror = me + get_local_size(0) - 1 - 2 * get_local_id(0);
    y = mirrored(values[mirror] * a) + b;
#endif
    values[me] = y;
}
