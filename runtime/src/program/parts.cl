// Three objects: PART 0 has the kernel, 1 what it uses, and 2 what that uses. Each kind of symbol adds its own bit.
typedef struct { char tag; int4 lanes; short last; } Record;

int outer(int value);
int inner(int value);
int never_defined(int value);
int their_secret(void);
int through_local(local int *cell);
Record doubled(Record record);
extern constant int table[3];
extern constant Record fixed;
kernel void other(global int *out);

#if defined(STATIC) && PART < 2
static constant int mine[2] = {PART, PART};
static int secret(void) { return mine[get_global_id(0)] + PART; }
#endif

#if PART == 0
kernel void answer(global int *out)
{
    int zero = get_global_id(0), bits = outer(zero);
#ifdef CONSTANT
    bits += table[zero + 1];
#endif
#ifdef STATIC
    bits += 4 * (secret() == 0 && their_secret() == 2);
#endif
#ifdef STRUCT
    Record record = {1, (int4)(zero, 1, 2, 3), 4};
    record = doubled(record);
    bits += 8 * (record.tag == 2 && record.lanes.w == 6 && record.last == 8);
#endif
#ifdef RECORD
    Record copy = fixed;
    bits += 64 * (copy.tag == 1 && copy.lanes.w == 5 && copy.last == 6);
#endif
#ifdef BARRIER
    local int cell;
    bits += through_local(&cell);
#endif
#ifdef KERNEL
    other(out);
    bits += *out;
#endif
    *out = bits;
}
#elif PART == 1
int outer(int value) { return inner(value) - 6; }
#ifdef CONSTANT
constant int table[3] = {-1, 2, -1};
#endif
#ifdef STATIC
int their_secret(void) { return secret(); }
#endif
#ifdef STRUCT
Record doubled(Record record) { record.tag *= 2; record.lanes *= 2; record.last *= 2; return record; }
#endif
#ifdef RECORD
constant Record fixed = {1, (int4)(2, 3, 4, 5), 6};
#endif
#ifdef BARRIER
int through_local(local int *cell)
{
    if (get_local_id(0) == 0) *cell = 16 * get_local_size(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *cell;
}
#endif
#ifdef KERNEL
kernel void other(global int *out) { *out = 32; }
#endif
#else
int inner(int value) { return abs(value - 7); }
#endif
