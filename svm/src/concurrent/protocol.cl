// PUBLISH stores a flag after plain writes, and `observe` loads one before plain reads.

#define SCOPE memory_scope_all_svm_devices

#if FENCED
#define FENCE(order) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, SCOPE)
#else
#define FENCE(order) (void)0
#endif

#define PUBLISH(flag, value) (FENCE(memory_order_release), atomic_store_explicit(flag, value, STORE_ORDER, SCOPE))

// Waits until `*flag` is `value`, for as long as `*steps` lasts, and says whether it was.
bool observe(volatile global atomic_uint *flag, uint value, private uint *steps)
{
    for (; *steps > 0; --*steps) {
        if (atomic_load_explicit(flag, LOAD_ORDER, SCOPE) == value) {
            FENCE(memory_order_acquire);
            return true;
        }
    }
    return false;
}
