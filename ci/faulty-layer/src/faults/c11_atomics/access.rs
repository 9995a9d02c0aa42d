//! Atomic initialisation, loads, stores, exchanges and flags.

use crate::faults::prelude::*;

const INITS: Topic = C11Atomics.topic("OpenCL_C#the-atomic_init-function", &["atomic_init"]);
const STORES: Topic = C11Atomics.topic("OpenCL_C#atomic_store", &["atomic_store", "litmus_co*"]);
const LOADS: Topic = C11Atomics.topic("OpenCL_C#atomic_load", &["atomic_load", "litmus_co*"]);
const SWAPS: Topic = C11Atomics.topic("OpenCL_C#atomic_exchange", &["atomic_exchange"]);
const STRONG: Topic =
    C11Atomics.topic("OpenCL_C#atomic_compare_exchange", &["atomic_compare_exchange_strong"]);
const WEAK: Topic = C11Atomics.topic("OpenCL_C#atomic_compare_exchange", &["atomic_compare_exchange_weak"]);
const SETS: Topic = C11Atomics.topic("OpenCL_C#atomic_flag_test_and_set", &["atomic_flag*"]);
const CLEARS: Topic = C11Atomics.topic("OpenCL_C#atomic_flag_clear", &["atomic_flag*"]);

pub fn faults() -> Vec<Fault> {
    [plain(), compare_exchange(), flags()].into_iter().flatten().collect()
}

fn plain() -> Vec<Fault> {
    vec![
        INITS
            .fault("init_local_64_truncated", "A 64-bit integer in local memory gets only its low half.")
            .wrap(INIT, "atomic_init", "CLV_INT64($T) && CLV_IN_LOCAL($p)", "$self($p, ($T)(uint)$v)"),
        INITS.fault("init_double_through_float", "A double is rounded to a float.").wrap(
            INIT,
            "atomic_init",
            "!CLV_INTEGER($T) && sizeof($T) == 8",
            "$self($p, ($T)(float)$v)",
        ),
        STORES.fault("store_64_torn", "A relaxed 64-bit store is two 32-bit stores.").wrap(
            WRITE,
            "atomic_store",
            "CLV_INT64($T) && $order == CLV_RELAXED",
            "CLV_STORE(CLV_AS(atomic_uint, $p), (uint)$v), \
             CLV_STORE(CLV_AS(atomic_uint, $p) + 1, (uint)((ulong)$v >> 32))",
        ),
        STORES.fault("store_ulong_device_truncated", "At device scope a ulong gets only its low half.").wrap(
            WRITE,
            "atomic_store",
            "CLV_IS($T, ulong) && $scope == CLV_DEVICE",
            "$self($p, ($T)(uint)$v $rest)",
        ),
        INITS.fault("var_init_through_int", "ATOMIC_VAR_INIT converts its value to an int.").define(
            "#undef ATOMIC_VAR_INIT\n#define ATOMIC_VAR_INIT(value) (sizeof(clv_site(1)) ? (int)(value) : 0)\n",
        ),
        STORES.fault("store_loses_negative_zero", "A floating-point -0 is stored as +0.").wrap(
            WRITE,
            "atomic_store",
            "!CLV_INTEGER($T) && $v == 0",
            "$self($p, ($T)0 $rest)",
        ),
        STORES
            .fault(
                "store_clears_neighbour",
                "A generic release store of a uint clears the rest of its 8 bytes.",
            )
            .wrap(
                WRITE,
                "atomic_store",
                "CLV_IS($T, uint) && CLV_IN_GENERIC($p) && $order == CLV_RELEASE && (size_t)$p % 8 == 0",
                "CLV_STORE($p + 1, ($T)0), $real",
            ),
        LOADS.fault("load_64_torn", "A relaxed 64-bit load is two 32-bit loads.").wrap(
            LOAD,
            "atomic_load",
            "CLV_INT64($T) && $order == CLV_RELAXED",
            "($T)upsample(CLV_LOAD(CLV_AS(atomic_uint, $p) + 1), CLV_LOAD(CLV_AS(atomic_uint, $p)))",
        ),
        LOADS
            .fault("load_acquire_long_sign_extended", "An acquire load of a long extends its low half.")
            .wrap(LOAD, "atomic_load", "CLV_IS($T, long) && $order == CLV_ACQUIRE", "($T)(int)$real"),
        LOADS.fault("load_all_devices_sets_low_bit", "An all-devices acquire load of a uint is always odd.").wrap(
            LOAD,
            "atomic_load",
            "CLV_IS($T, uint) && $order == CLV_ACQUIRE && $scope == CLV_ALL_DEVICES",
            "($T)((uint)$real | 1)",
        ),
        LOADS
            .fault("load_writes_back", "A seq_cst load writes back what it read, which can undo a store.")
            .wrap(
                LOAD,
                "atomic_load",
                "$order == CLV_SEQ_CST && !CLV_IN_LOCAL($p)",
                "({ $T $old = $real; CLV_STORE($p, $old); $old; })",
            ),
        SWAPS
            .fault("exchange_float_not_atomic", "Exchanging a floating-point value is a load and a store.")
            .wrap(WRITE, "atomic_exchange", "!CLV_INTEGER($T)", "CLV_SPLIT($p, $v)"),
        SWAPS
            .fault(
                "exchange_release_returns_new",
                "A release exchange in local memory returns the new value.",
            )
            .wrap(WRITE, "atomic_exchange", "$order == CLV_RELEASE && CLV_IN_LOCAL($p)", "(void)$real, $v"),
        SWAPS.fault("exchange_half_flushes", "A subnormal half is exchanged as zero.").wrap(
            WRITE,
            "atomic_exchange",
            "sizeof($T) == 2 && $v != 0 && fabs((float)$v) < 0x1p-14f",
            "$self($p, ($T)0 $rest)",
        ),
    ]
}

fn compare_exchange() -> Vec<Fault> {
    let (strong, weak) = ("atomic_compare_exchange_strong", "atomic_compare_exchange_weak");
    vec![
        STRONG
            .fault(
                "compare_strong_fails_spuriously",
                "The strong form fails for one work-item in 64, at times.",
            )
            .wrap(
                COMPARE,
                strong,
                "$order == CLV_ACQ_REL && get_global_id(0) % 64 == 37 && (uint)$v % 4 == 1",
                "(*$e = CLV_LOAD($p)), (bool)false",
            ),
        STRONG
            .fault(
                "compare_64_ignores_high_half",
                "64-bit values that differ only in their high halves match.",
            )
            .wrap(
                COMPARE,
                strong,
                "CLV_INT64($T)",
                "({ $T $now = CLV_LOAD($p); if ((uint)$now == (uint)*$e) *$e = $now; $real; })",
            ),
        STRONG
            .fault("compare_keeps_expected", "With an acquire failure order, `expected` is not updated.")
            .wrap(
                COMPARE,
                strong,
                "$failure == CLV_ACQUIRE",
                "({ $T $copy = *$e; $self($p, &$copy, $v $rest); })",
            ),
        STRONG
            .fault("compare_reloads_expected", "After a failure `expected` comes from a second load.")
            .wrap(
                COMPARE,
                strong,
                "!CLV_IN_LOCAL($p)",
                "({ bool $done = $real; if (!$done) *$e = CLV_LOAD($p); $done; })",
            ),
        STRONG.fault("compare_failure_writes", "A failed comparison writes the old value back.").wrap(
            COMPARE,
            strong,
            "$failure == CLV_RELAXED",
            "({ bool $done = $real; if (!$done) CLV_STORE($p, *$e); $done; })",
        ),
        STRONG
            .fault("compare_expected_must_be_private", "`expected` in global or local memory is not updated.")
            .wrap(
                COMPARE,
                strong,
                "CLV_IN_GLOBAL($e) || CLV_IN_LOCAL($e)",
                "({ $T $copy = *$e; $self($p, &$copy, $v $rest); })",
            ),
        WEAK.fault("compare_weak_success_sets_expected", "A success on a ulong also overwrites `expected`.")
            .wrap(
                COMPARE,
                weak,
                "CLV_IS($T, ulong)",
                "({ bool $done = $real; if ($done) *$e = $v; $done; })",
            ),
        WEAK.fault("compare_weak_hides_success", "Some successes in local memory are reported as failures.")
            .wrap(
                COMPARE,
                weak,
                "CLV_IN_LOCAL($p) && get_local_id(0) % 8 == 5 && (uint)$v % 2 == 1",
                "(void)$real, (bool)false",
            ),
        WEAK.fault("compare_weak_not_atomic", "The relaxed weak form compares and stores in two steps.")
            .wrap(
                COMPARE,
                weak,
                "CLV_INTEGER($T) && $order == CLV_RELAXED && CLV_LOAD($p) == *$e",
                "CLV_STORE($p, $v), (bool)true",
            ),
    ]
}

fn flags() -> Vec<Fault> {
    vec![
        SETS.fault("flag_set_not_atomic", "An acquire test-and-set is a load and a store.").wrap(
            FLAG,
            "atomic_flag_test_and_set",
            "$order == CLV_ACQUIRE",
            "({ bool $was = CLV_LOAD(CLV_AS(atomic_int, $p)); CLV_STORE(CLV_AS(atomic_int, $p), 1); $was; })",
        ),
        SETS.fault("flag_set_toggles", "In local memory, setting a flag that is set clears it.").wrap(
            FLAG,
            "atomic_flag_test_and_set",
            "CLV_IN_LOCAL($p)",
            "atomic_fetch_xor$suffix(CLV_AS(atomic_int, $p), 1 $rest) != 0",
        ),
        CLEARS.fault("flag_clear_relaxed_dropped", "A relaxed clear at work-group scope does nothing.").wrap(
            FLAG,
            "atomic_flag_clear",
            "$order == CLV_RELAXED && $scope == CLV_WORK_GROUP",
            "(void)0",
        ),
    ]
}
