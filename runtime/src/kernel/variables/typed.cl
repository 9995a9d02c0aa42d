// Shows each variable and gives it a new value. T is its type, and PLAIN the type of its value in a buffer.
#if ATOMIC
#define START(value) ATOMIC_VAR_INIT(value)
#define LOAD(variable) atomic_load_explicit(&variable, memory_order_relaxed, memory_scope_work_group)
#define STORE(variable, value) atomic_store_explicit(&variable, value, memory_order_relaxed, memory_scope_work_group)
#else
#define START(value) (T)(value)
#define LOAD(variable) variable
#define STORE(variable, value) variable = value
#endif
#define SWAP(index, variable) out[index] = LOAD(variable); STORE(variable, in[index]);

T SYM(unset);
global T SYM(set) = START(1);
global T SYM(zeros)[2];
T SYM(pair)[2] = {START(2), START(3)};
global T *SYM(second) = &SYM(pair)[1];
global T *global SYM(null);

void SYM(swap)(global const PLAIN *in, global PLAIN *out)
{
    static T kept = START(4);
    SWAP(0, SYM(unset)) SWAP(1, SYM(set)) SWAP(2, SYM(zeros)[1]) SWAP(3, *SYM(second)) SWAP(4, kept)
    // Every other call finds the pointer NULL.
    if (SYM(null))
        out[5] = LOAD(*SYM(null));
    else
        out[5] = LOAD(SYM(zeros)[0]);
    SYM(null) = SYM(null) ? NULL : SYM(pair);
}
