// Shows the low bits of the address of an object of each width. A single byte comes first, so the rest need padding.
#define JOIN(type, width) type##width
#define EACH(X, type) X(uchar, v0) X(type, v1) X(JOIN(type, 2), v2) X(JOIN(type, 3), v3) X(JOIN(type, 4), v4) X(JOIN(type, 8), v8) X(JOIN(type, 16), v16)
#define PARAMETER(type, name) , SPACE type *SYM(name)
#define DEFINE(type, name) SPACE type SYM(name)[1] = {(type)(1)};
#define DECLARE(type, name) SPACE type SYM(name)[1];
#define SHOW(type, name) *out++ = (uint)(size_t)SYM(name);

#if IN_PROGRAM
EACH(DEFINE, T)
#endif

#if IS_ARGUMENT
kernel void SYM(test)(global uint *out EACH(PARAMETER, T))
#else
kernel void SYM(test)(global uint *out)
#endif
{
#if !IN_PROGRAM && !IS_ARGUMENT
    EACH(DECLARE, T)
#endif
    EACH(SHOW, T)
}
