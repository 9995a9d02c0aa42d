// The bits of a value of any atomic type that the device has.
#if defined(__EMBEDDED_PROFILE__) && !defined(cles_khr_int64) && !defined(__opencl_c_int64)
typedef uint word __attribute__((aligned(8)));
#else
typedef ulong word;
#endif

// One call. `value` brings what a compare-exchange expects, and takes away what the call returned.
typedef struct {
    word operand, value;
    // A word of 32 bits is aligned like the host's, but not padded like it.
    uint element __attribute__((aligned(8)));
    uint flags;
} step_t;

enum { SECOND = 1, SHARED = 2, CHASE = 4, RETRY = 8, LOCK = 16, IDLE = 32, DONE = 64, SWAPPED = 128 };

// Ends an arm with a branch of its own, which is never taken. Without it, a compiler may join arms that differ only
// in order or scope into one call that takes them at run time.
#define APART(index, step) if (width == 16 + index) step->element = index
