//! The atomic fetch-and-modify functions.

use crate::faults::prelude::*;

const fn topic(hints: &'static [&'static str]) -> Topic {
    C11Atomics.topic("OpenCL_C#atomic_fetch_key", hints)
}

const ADD: Topic = topic(&["atomic_fetch_add*"]);
const SUB: Topic = topic(&["atomic_fetch_sub*"]);
const OR: Topic = topic(&["atomic_fetch_or*"]);
const AND: Topic = topic(&["atomic_fetch_and", "atomic_fetch_orand"]);
const XOR: Topic = topic(&["atomic_fetch_xor*"]);
const MIN: Topic = topic(&["atomic_fetch_min*"]);
const MAX: Topic = topic(&["atomic_fetch_max*"]);

pub fn faults() -> Vec<Fault> {
    vec![
        ADD.fault("fetch_add_64_loses_carry", "A 64-bit sum does not carry into its high half.").wrap(
            WRITE,
            "atomic_fetch_add",
            "CLV_INT64($T)",
            "({ $T $old = $real; if ((uint)$old + (uint)$v < (uint)$v) \
             atomic_fetch_sub$suffix($p, ($T)(1UL << 32) $rest); $old; })",
        ),
        ADD.fault("fetch_add_int_saturates", "A signed 32-bit sum saturates instead of wrapping.").wrap(
            WRITE,
            "atomic_fetch_add",
            "CLV_IS($T, int)",
            "({ $T $old = $real; int $sum = add_sat((int)$old, (int)$v); \
             if ((uint)$sum != (uint)$old + (uint)$v) CLV_STORE($p, ($T)$sum); $old; })",
        ),
        ADD.fault(
            "fetch_add_returns_earlier_load",
            "The sum is right, but the result comes from a separate load.",
        )
        .wrap(
            WRITE,
            "atomic_fetch_add",
            "$order == CLV_RELEASE",
            "({ $T $old = CLV_LOAD($p); (void)$real; $old; })",
        ),
        ADD.fault(
            "fetch_add_generic_not_atomic",
            "Through a generic pointer, addition is a load and a store.",
        )
        .wrap(WRITE, "atomic_fetch_add", "CLV_IN_GENERIC($p)", "CLV_SPLIT($p, $old + $v)"),
        ADD.fault("fetch_add_all_devices_returns_new", "At all-devices scope the new value is returned.")
            .wrap(WRITE, "atomic_fetch_add", "$scope == CLV_ALL_DEVICES", "($T)($real + $v)"),
        ADD.fault("fetch_add_sub_group_returns_new", "At sub-group scope the new value is returned.").wrap(
            WRITE,
            "atomic_fetch_add",
            "$scope == CLV_SUB_GROUP",
            "($T)($real + $v)",
        ),
        ADD.fault(
            "fetch_add_double_through_float",
            "The operand of a double addition is rounded to a float.",
        )
        .wrap(
            WRITE,
            "atomic_fetch_add",
            "!CLV_INTEGER($T) && sizeof($T) == 8",
            "$self($p, ($T)(float)$v $rest)",
        ),
        ADD.fault("fetch_add_float_skips_zero", "Adding zero is skipped, so -0 plus +0 stays -0.").wrap(
            WRITE,
            "atomic_fetch_add",
            "!CLV_INTEGER($T) && $v == 0",
            "CLV_LOAD($p)",
        ),
        SUB.fault("fetch_sub_64_operand_truncated", "A 64-bit operand is cut to a signed 32-bit one.").wrap(
            WRITE,
            "atomic_fetch_sub",
            "CLV_INT64($T)",
            "$self($p, ($T)(int)$v $rest)",
        ),
        SUB.fault("fetch_sub_implicit_returns_new", "The form without an order returns the new value.").wrap(
            WRITE,
            "atomic_fetch_sub",
            "!$explicit",
            "($T)($real - $v)",
        ),
        SUB.fault(
            "fetch_sub_default_scope_not_atomic",
            "With an order but no scope, subtraction is not atomic.",
        )
        .wrap(WRITE, "atomic_fetch_sub", "$arguments == 3", "CLV_SPLIT($p, $old - $v)"),
        SUB.fault("fetch_sub_half_adds", "Subtracting a half in local memory adds it.").wrap(
            WRITE,
            "atomic_fetch_sub",
            "sizeof($T) == 2 && CLV_IN_LOCAL($p)",
            "$self($p, ($T)-$v $rest)",
        ),
        OR.fault("fetch_or_is_xor", "An acq_rel `or` flips bits that are already set.").wrap(
            WRITE,
            "atomic_fetch_or",
            "$order == CLV_ACQ_REL",
            "atomic_fetch_xor$suffix($p, $v $rest)",
        ),
        OR.fault("fetch_or_64_not_atomic", "A 64-bit `or` at device scope is a load and a store.").wrap(
            WRITE,
            "atomic_fetch_or",
            "CLV_INT64($T) && $scope == CLV_DEVICE",
            "CLV_SPLIT($p, $old | $v)",
        ),
        AND.fault("fetch_and_keeps_top_bit", "`and` never clears the top bit of a ulong.").wrap(
            WRITE,
            "atomic_fetch_and",
            "CLV_IS($T, ulong)",
            "$self($p, ($T)($v | 1UL << 63) $rest)",
        ),
        AND.fault("fetch_and_returns_new", "In local memory at device scope, `and` returns the new value.")
            .wrap(WRITE, "atomic_fetch_and", "CLV_IN_LOCAL($p) && $scope == CLV_DEVICE", "$real & $v"),
        XOR.fault("fetch_xor_is_or", "`xor` on a long in local memory never clears a bit.").wrap(
            WRITE,
            "atomic_fetch_xor",
            "CLV_IS($T, long) && CLV_IN_LOCAL($p)",
            "atomic_fetch_or$suffix($p, $v $rest)",
        ),
        XOR.fault("fetch_xor_int_returns_new", "`xor` on an int in global memory returns the new value.")
            .wrap(WRITE, "atomic_fetch_xor", "CLV_IS($T, int) && !CLV_IN_LOCAL($p)", "$real ^ $v"),
        XOR.fault("fetch_xor_64_in_halves", "A 64-bit `xor` is two atomic steps, one for each half.").wrap(
            WRITE,
            "atomic_fetch_xor",
            "CLV_INT64($T)",
            "({ $T $low = (uint)$v, $old = $self($p, $low $rest); (void)$self($p, $v ^ $low $rest); $old; })",
        ),
        MIN.fault("fetch_min_uint_signed", "The minimum of uints is signed.")
            .reported("google/clspv#226")
            .wrap(
                WRITE,
                "atomic_fetch_min",
                "CLV_IS($T, uint)",
                "($T)$self(CLV_AS(atomic_int, $p), (int)$v $rest)",
            ),
        MIN.fault("fetch_min_not_atomic", "The minimum compares first and exchanges afterwards.").wrap(
            WRITE,
            "atomic_fetch_min",
            "CLV_INTEGER($T)",
            "({ $T $old = CLV_LOAD($p); $v < $old ? atomic_exchange$suffix($p, $v $rest) : $old; })",
        ),
        MIN.fault(
            "fetch_min_float_as_int",
            "Floats are compared as integers, which reverses the negative ones.",
        )
        .wrap(
            WRITE,
            "atomic_fetch_min",
            "CLV_IS($T, float)",
            "($T)as_float($self(CLV_AS(atomic_int, $p), as_int((float)$v) $rest))",
        ),
        MAX.fault("fetch_max_local_long_unsigned", "The maximum of longs in local memory is unsigned.").wrap(
            WRITE,
            "atomic_fetch_max",
            "CLV_IS($T, long) && CLV_IN_LOCAL($p)",
            "($T)$self(CLV_AS(atomic_ulong, $p), (ulong)$v $rest)",
        ),
        MAX.fault(
            "fetch_max_returns_maximum",
            "An acquire maximum returns the greater value, not the old one.",
        )
        .wrap(
            WRITE,
            "atomic_fetch_max",
            "$order == CLV_ACQUIRE",
            "({ $T $old = $real; $old < $v ? $v : $old; })",
        ),
        MAX.fault("fetch_max_nan_wins", "A NaN operand replaces a number.").wrap(
            WRITE,
            "atomic_fetch_max",
            "!CLV_INTEGER($T) && isnan((float)$v)",
            "atomic_exchange$suffix($p, $v $rest)",
        ),
    ]
}
