//! The atomic functions of OpenCL 1.x.

use crate::faults::prelude::*;

const fn topic(hints: &'static [&'static str]) -> Topic {
    C11Atomics.topic("OpenCL_C#atomic-legacy", hints)
}

pub fn faults() -> Vec<Fault> {
    vec![
        topic(&["atomic_add*"])
            .fault("legacy_add_64_truncated", "A 64-bit operand loses its high half.")
            .wrap(LEGACY, "atom_add", "CLV_INT64($T)", "$self($p, ($T)(uint)$v)"),
        topic(&["atomic_add*"])
            .fault("legacy_add_one_returns_new", "Adding the constant 1 returns the new value.")
            .wrap(LEGACY, "atomic_add atom_add", "__builtin_constant_p($v_) && $v == 1", "$real + $v"),
        topic(&["atomic_sub"])
            .fault("legacy_sub_returns_new", "In local memory the new value is returned.")
            .wrap(LEGACY, "atomic_sub atom_sub", "CLV_IN_LOCAL($p)", "$real - $v"),
        topic(&["atomic_xchg"])
            .fault("legacy_xchg_float_converted", "A float is rounded to a whole number.")
            .wrap(LEGACY, "atomic_xchg", "CLV_IS($T, float)", "$self($p, ($T)trunc((float)$v))"),
        topic(&["atomic_min"])
            .fault("legacy_min_uint_signed", "The minimum of uints is signed.")
            .reported("KhronosGroup/SPIRV-LLVM-Translator#388")
            .wrap(LEGACY, "atomic_min atom_min", "CLV_IS($T, uint)", "($T)$self(CLV_AS(int, $p), (int)$v)"),
        topic(&["atomic_max"])
            .fault("legacy_max_local_unsigned", "The maximum of local ints is unsigned.")
            .wrap(
                LEGACY,
                "atomic_max atom_max",
                "CLV_IS($T, int) && CLV_IN_LOCAL($p)",
                "($T)$self(CLV_AS(uint, $p), (uint)$v)",
            ),
        topic(&["atomic_inc"])
            .fault("legacy_inc_returns_new", "In local memory the new value is returned.")
            .wrap(LEGACY_STEP, "atomic_inc atom_inc", "CLV_IN_LOCAL($p)", "$real + 1"),
        topic(&["atomic_dec"]).fault("legacy_dec_stops_at_zero", "A uint of 0 does not wrap.").wrap(
            LEGACY_STEP,
            "atomic_dec atom_dec",
            "CLV_IS($T, uint) && *$p == 0",
            "($T)0",
        ),
        topic(&["atomic_cmpxchg"])
            .fault("legacy_cmpxchg_ignores_high_half", "Only 32 of 64 bits are compared.")
            .wrap(
                LEGACY_COMPARE,
                "atom_cmpxchg",
                "CLV_INT64($T)",
                "({ $T $now = *$p; $self($p, (uint)$now == (uint)$e ? $now : $e, $v); })",
            ),
        topic(&["atomic_and"]).fault("legacy_and_returns_new", "On a uint the new value is returned.").wrap(
            LEGACY,
            "atomic_and atom_and",
            "CLV_IS($T, uint)",
            "$real & $v",
        ),
        topic(&["atomic_or"])
            .fault("legacy_or_adds", "`or` adds, which is right only for disjoint bits.")
            .wrap(LEGACY, "atomic_or atom_or", "CLV_IS($T, int)", "($T)atomic_add(CLV_AS(int, $p), (int)$v)"),
        topic(&["atomic_xor"]).fault("legacy_xor_is_or", "`xor` in local memory never clears a bit.").wrap(
            LEGACY,
            "atomic_xor atom_xor",
            "sizeof($T) == 4 && CLV_IN_LOCAL($p)",
            "($T)atomic_or(CLV_AS(uint, $p), (uint)$v)",
        ),
    ]
}
