// What the wrappers of built-in functions share. Only macros and declarations: nothing here
// generates code, so a program that never calls a wrapped function is compiled as without them.

// A wrapper names this function at each call to which its fault may apply. The warning in the
// build log is how the layer learns that the fault is in the program; -Werror leaves it a warning.
#pragma clang diagnostic warning "-Wuser-defined-warnings"
int clv_site(int applies) __attribute__((diagnose_if(applies, "clverdict fault site", "warning")));
#define CLV_MARK(condition) (void)sizeof(clv_site(__builtin_constant_p(condition) ? (condition) : 1))

// CLV_FORM(name, a, b) is name2: a wrapper has one macro for each number of arguments.
#define CLV_SEVENTH(a, b, c, d, e, f, g, ...) g
#define CLV_FORM(name, ...) CLV_SEVENTH(__VA_ARGS__, name##6, name##5, name##4, name##3, name##2, name##1, )

#define CLV_IS(type, other) __builtin_types_compatible_p(type, other)
#define CLV_INTEGER(type) (__builtin_classify_type((type)0) == 1)
#define CLV_INT64(type) (CLV_IS(type, long) || CLV_IS(type, ulong))

// CLV_LET copies a value to a private variable; the comma drops its qualifiers and address space.
#define CLV_LET(variable, value) __typeof__(((void)0, value)) variable = value
#define CLV_HAS(value, type) CLV_IS(__typeof__(value), type)

// A variable as `type`. This compiles for every overload, and may run only where CLV_HAS(variable, type).
#define CLV_VIEW(type, variable) (*(__private type *)(__private void *)&(variable))

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define CLV_GENERIC(declaration) declaration
#else
#define CLV_GENERIC(declaration)
#endif
#define CLV_OVERLOAD __attribute__((overloadable))

// The address space in a pointer's type.
char CLV_OVERLOAD clv_space(const volatile __global void *);
short CLV_OVERLOAD clv_space(const volatile __local void *);
int CLV_OVERLOAD clv_space(const volatile __private void *);
CLV_GENERIC(int2 CLV_OVERLOAD clv_space(const volatile __generic void *);)
#define CLV_IN_GLOBAL(pointer) (sizeof(clv_space(pointer)) == 1)
#define CLV_IN_LOCAL(pointer) (sizeof(clv_space(pointer)) == 2)
#define CLV_IN_PRIVATE(pointer) (sizeof(clv_space(pointer)) == 4)
#define CLV_IN_GENERIC(pointer) (sizeof(clv_space(pointer)) == 8)

// CLV_AS(type, pointer) casts a pointer and keeps its address space.
#define CLV_CASTS(type) \
    volatile __global type *CLV_OVERLOAD clv_as_##type(const volatile __global void *); \
    volatile __local type *CLV_OVERLOAD clv_as_##type(const volatile __local void *); \
    CLV_GENERIC(volatile __generic type *CLV_OVERLOAD clv_as_##type(const volatile __generic void *);)
#define CLV_AS(type, pointer) ((__typeof__(clv_as_##type(pointer)))(pointer))
CLV_CASTS(int)
CLV_CASTS(uint)
#if __OPENCL_C_VERSION__ >= 200
CLV_CASTS(atomic_int)
CLV_CASTS(atomic_uint)
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
CLV_CASTS(atomic_long)
CLV_CASTS(atomic_ulong)
#endif
#endif

// Orders and scopes by value, since their names exist only where the device has the feature.
#define CLV_RELAXED __ATOMIC_RELAXED
#define CLV_ACQUIRE __ATOMIC_ACQUIRE
#define CLV_RELEASE __ATOMIC_RELEASE
#define CLV_ACQ_REL __ATOMIC_ACQ_REL
#define CLV_SEQ_CST __ATOMIC_SEQ_CST
#define CLV_SUB_GROUP __OPENCL_MEMORY_SCOPE_SUB_GROUP
#define CLV_WORK_GROUP __OPENCL_MEMORY_SCOPE_WORK_GROUP
#define CLV_DEVICE __OPENCL_MEMORY_SCOPE_DEVICE
#define CLV_ALL_DEVICES __OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES

// After a name, this hides the parenthesis from the preprocessor, so the real function is called.
// (OpenCL C forbids the usual way, a name in parentheses.)
#define CLV_REAL _Pragma("")

#define CLV_WEAKEST memory_order_relaxed, memory_scope_work_group
#define CLV_LOAD(pointer) atomic_load_explicit CLV_REAL(pointer, CLV_WEAKEST)
#define CLV_STORE(pointer, value) atomic_store_explicit CLV_REAL(pointer, value, CLV_WEAKEST)

// A read-modify-write that is not atomic. `value` may use the old value, clv_old.
#define CLV_SPLIT(pointer, value) ({ clv_T clv_old = CLV_LOAD(pointer); CLV_STORE(pointer, (clv_T)(value)); clv_old; })

#define CLV_GROUP_SIZE (get_local_size CLV_REAL(0) * get_local_size CLV_REAL(1) * get_local_size CLV_REAL(2))
#define CLV_LAST_ITEM (get_local_linear_id CLV_REAL() == CLV_GROUP_SIZE - 1)
#if __OPENCL_C_VERSION__ >= 200
#define CLV_ENQUEUED_SIZE(dimension) get_enqueued_local_size CLV_REAL(dimension)
#else
#define CLV_ENQUEUED_SIZE(dimension) get_local_size CLV_REAL(dimension)
#endif
#define CLV_PARTIAL_GROUP (CLV_GROUP_SIZE != CLV_ENQUEUED_SIZE(0) * CLV_ENQUEUED_SIZE(1) * CLV_ENQUEUED_SIZE(2))
