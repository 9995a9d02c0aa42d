// Two butterflies, (a, b) = (a + c b, a - c b), with a barrier between them. All values are small and whole.
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

kernel void SYM(test)(global const T *in, global T *out, uint twice)
{
    size_t item = get_global_id(0);
    T a = in[3 * item], b = in[3 * item + 1], c = in[3 * item + 2], t;
    FORM
    out[2 * item] = a;
    out[2 * item + 1] = b;
}

// form: fma
t = a, a = fma(c, b, t), b = fma(-c, b, t);
WAIT;
t = a, a = fma(c, b, t), b = fma(-c, b, t);

// form: operators
t = a, a = c * b + t, b = t - c * b;
WAIT;
t = a, a = c * b + t, b = t - c * b;

// form: shared_product
t = c * b, b = a - t, a = a + t;
WAIT;
t = c * b, b = a - t, a = a + t;

// form: kept_negation
T minus = -c;
WAIT;
t = a, a = c * b + t, b = minus * b + t;
WAIT;
t = a, a = c * b + t, b = minus * b + t;

// form: loop
for (uint r = 0; r < twice; r++) {
    t = a, a = c * b + t, b = -c * b + t;
    WAIT;
}
