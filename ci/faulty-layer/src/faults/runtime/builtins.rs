//! Built-in functions that are wrong for one type, width or address space.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["builtin_*"])
}

const INTEGER: Topic = topic("OpenCL_C#integer-functions");
const MATH: Topic = topic("OpenCL_C#math-functions");
const MEMORY: Topic = topic("OpenCL_C#vector-data-load-and-store-functions");

pub fn faults() -> Vec<Fault> {
    vec![
        INTEGER.fault("clz_ushort8_counts_32_bits", "`clz` of a `ushort8` counts in 32 bits.").amend(
            ONE,
            "clz",
            "CLV_HAS($a, ushort8)",
            "CLV_VIEW(ushort8, $out) += (ushort)16",
        ),
        INTEGER.fault("mul_hi_int3_unsigned", "`mul_hi` of an `int3` multiplies without signs.").amend(
            TWO,
            "mul_hi",
            "CLV_HAS($a, int3)",
            "CLV_VIEW(uint3, $out) = $self(CLV_VIEW(uint3, $a), CLV_VIEW(uint3, $b))",
        ),
        INTEGER
            .fault("rotate_char_shifts_sign", "`rotate` of a scalar `char` shifts copies of its sign in.")
            .amend(
                TWO,
                "rotate",
                "CLV_HAS($a, char)",
                "CLV_VIEW(char, $out) |= CLV_VIEW(char, $a) >> (8 - (CLV_VIEW(char, $b) & 7))",
            ),
        MATH.fault(
            "frexp_local_exponent_low",
            "`frexp` stores an exponent that is one too low in local memory.",
        )
        .amend(TWO, "frexp", "CLV_IN_LOCAL($b)", "*$b -= 1"),
        MATH.fault(
            "ldexp_float16_one_exponent",
            "`ldexp` of a `float16` and one exponent scales only eight components.",
        )
        .amend(
            TWO,
            "ldexp",
            "CLV_HAS($a, float16) && CLV_HAS($b, int)",
            "CLV_VIEW(float16, $out).hi = CLV_VIEW(float16, $a).hi",
        ),
        // The type is known by its shape, since a device without doubles does not have its name.
        topic("OpenCL_C#relational-functions")
            .fault("isless_double2_gives_one", "`isless` of a `double2` gives 1 for true, as for a scalar.")
            .amend(TWO, "isless", "vec_step($a) == 2 && sizeof($a) == 16", "$out = -$out"),
        topic("OpenCL_C#geometric-functions")
            .fault("dot_half4_drops_last", "`dot` of a `half4` leaves out the fourth components.")
            .wrap(
                TWO,
                "dot",
                "sizeof($real) == 2 \
                 && CLV_HAS($a, __typeof__($real) __attribute__((ext_vector_type(4))))",
                "(CLV_VIEW(ushort4, $a).w = 0, $real)",
            ),
        MEMORY
            .fault("vload3_constant_stride_4", "`vload3` from constant memory takes steps of four elements.")
            .wrap(
                TWO,
                "vload3",
                "CLV_HAS($b, __constant __typeof__($real.x) *) \
                 || CLV_HAS($b, const __constant __typeof__($real.x) *)",
                "$self($a, $b + $a)",
            ),
        MEMORY
            .fault(
                "vstore_half4_rtp_private_nearest",
                "`vstore_half4_rtp` to private memory rounds to nearest.",
            )
            .wrap(THREE, "vstore_half4_rtp", "CLV_IN_PRIVATE($c)", "vstore_half4_rte($a, $b, $c)"),
        topic("OpenCL_C#out-of-range-behavior")
            .fault(
                "convert_uchar4_sat_short_wraps",
                "`convert_uchar4_sat` of a `short4` wraps negative values.",
            )
            .amend(
                ONE,
                "convert_uchar4_sat",
                "CLV_HAS($a, short4)",
                "$out = convert_uchar4(min(CLV_VIEW(short4, $a), (short4)255))",
            ),
    ]
}
