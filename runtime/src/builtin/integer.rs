//! The integer functions, with the extended bit operations and dot products, and the clocks.

use super::{
    function::{Draw, Draw::*, Function, Model, table_test},
    geometric::dot,
};
use harness::{device::Version, prelude::*, types::ScalarTy::*};

pub const fn whole(
    name: &'static str,
    signature: &'static str,
    model: fn(VectorTy, [i128; 4]) -> i128,
) -> Function {
    Function::new(name, signature, &[Any], Model::Whole(model))
}

const fn fast(function: Function) -> Function {
    Function { draws: &[Between(-40_000.0, 40_000.0)], ..function }.only(|ty| ty.element().size() == 4)
}

const fn bit_operation(draws: &'static [Draw], function: Function) -> Function {
    Function { draws, ..function }.needing(|| {
        Need::that("extended bit operations", |caps| {
            caps.has_extension("cl_khr_extended_bit_ops") || caps.opencl_c >= Version(3, 1)
        })
    })
}

/// An offset or a count. Their sum fits the narrowest type.
const FIELD: Draw = Between(0.0, 4.0);
const CLAMP: Function = Function {
    draws: &[Any, Between(-100.0, 20.0), Between(21.0, 120.0)],
    ..whole("clamp", "T=TTT", |_, [x, low, high, _]| x.clamp(low, high))
};
const MAX: Function = whole("max", "T=TT", |_, [x, y, ..]| x.max(y));
const MIN: Function = whole("min", "T=TT", |_, [x, y, ..]| x.min(y));

const INTEGER: &[Function] = &[
    whole("abs", "U=T", |_, [x, ..]| x.abs()),
    whole("abs_diff", "U=TT", |_, [x, y, ..]| (x - y).abs()),
    whole("add_sat", "T=TT", |ty, [x, y, ..]| saturate(ty.element(), x + y)),
    whole("sub_sat", "T=TT", |ty, [x, y, ..]| saturate(ty.element(), x - y)),
    whole("mad_sat", "T=TTT", |ty, [x, y, z, _]| {
        saturate(ty.element(), x.saturating_mul(y).saturating_add(z))
    }),
    whole("hadd", "T=TT", |_, [x, y, ..]| (x + y) >> 1),
    whole("rhadd", "T=TT", |_, [x, y, ..]| (x + y + 1) >> 1),
    whole("mul_hi", "T=TT", |ty, [x, y, ..]| x.wrapping_mul(y) >> bits(ty)),
    whole("mad_hi", "T=TTT", |ty, [x, y, z, _]| (x.wrapping_mul(y) >> bits(ty)) + z),
    whole("clz", "T=T", |ty, [x, ..]| i128::from(pattern(ty, x).leading_zeros()) + bits(ty) - 128),
    whole("ctz", "T=T", |ty, [x, ..]| bits(ty).min(x.trailing_zeros().into()))
        .needing(|| Need::opencl_c(2, 0)),
    whole("popcount", "T=T", |ty, [x, ..]| pattern(ty, x).count_ones().into()),
    whole("rotate", "T=TT", |ty, [x, by, ..]| {
        let by = by.rem_euclid(bits(ty));
        x << by | pattern(ty, x) >> (bits(ty) - by)
    }),
    whole("upsample", "W=TU", |ty, [high, low, ..]| high << bits(ty) | low).only(|ty| bits(ty) < 64),
    CLAMP,
    CLAMP.mixed("T=Ttt"),
    MAX,
    MAX.mixed("T=Tt"),
    MAX.constant("T=Tt"),
    MIN,
    MIN.mixed("T=Tt"),
    MIN.constant("T=Tt"),
    fast(whole("mul24", "T=TT", |_, [x, y, ..]| x * y)),
    fast(whole("mad24", "T=TTT", |_, [x, y, z, _]| x * y + z)),
    bit_operation(&[Any], whole("bit_reverse", "T=T", |ty, [x, ..]| x.reverse_bits() >> (128 - bits(ty)))),
    bit_operation(&[Any, Any, FIELD], whole("bitfield_insert", "T=TTuu", insert)),
    bit_operation(&[Any, FIELD], whole("bitfield_extract_unsigned", "U=Tuu", extract::<false>)),
    bit_operation(&[Any, FIELD], whole("bitfield_extract_signed", "S=Tuu", extract::<true>)),
];

fn bits(ty: VectorTy) -> i128 {
    ty.element().bits().into()
}

fn pattern(ty: VectorTy, x: i128) -> i128 {
    ty.element().unsigned().wrap(x)
}

pub fn saturate(ty: ScalarTy, x: i128) -> i128 {
    x.clamp(*ty.exact_range().start(), ty.exact_max())
}

fn insert(_: VectorTy, [base, field, offset, count]: [i128; 4]) -> i128 {
    let mask = ((1 << count) - 1) << offset;
    base & !mask | field << offset & mask
}

fn extract<const SIGNED: bool>(_: VectorTy, [base, offset, count, _]: [i128; 4]) -> i128 {
    let field = base >> offset & ((1 << count) - 1);
    if SIGNED && 2 * field >= 1 << count { field - (1 << count) } else { field }
}

/// A bit of a query that came with an extension.
fn capability(extension: &'static str, name: &'static str, query: u32, bit: u64) -> Need {
    Need::extension(extension) & Need::device_bits(name, query, bit)
}

fn dot_products(name: &'static str, bit: u64) -> Need {
    capability("cl_khr_integer_dot_product", name, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, bit)
}

/// Of two vectors. `A` says whether the first is signed.
const fn unpacked<const A: bool>(
    name: &'static str,
    form: &'static str,
    signature: &'static str,
) -> Function {
    let model = Model::Across(|p| vec![dot(&p[0], &p[1]) + p.get(2).map_or(0.0, |sum| sum[0])]);
    Function::new(name, signature, &[Any], model)
        .form(form)
        .only(|ty| ty == if A { Char } else { Uchar }.vector(4))
        .needing(|| dot_products("dot products of vectors", CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR))
}

/// Of two words. `A` and `B` say whether their bytes are signed.
const fn packed<const A: bool, const B: bool>(name: &'static str, signature: &'static str) -> Function {
    whole(name, signature, |_, [a, b, sum, _]| {
        let byte =
            |is_signed, word: i128, at: i32| if is_signed { Char } else { Uchar }.wrap(word >> (8 * at));
        let product: i128 = (0..4).map(|at| byte(A, a, at) * byte(B, b, at)).sum();
        saturate(if A || B { Int } else { Uint }, product + sum)
    })
    .only(|ty| ty == Uint.vector(1))
    .needing(|| dot_products("packed dot products", CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR))
}

const DOT_PRODUCTS: &[Function] = &[
    unpacked::<false>("dot", "uu", "u=TT"),
    unpacked::<true>("dot", "ss", "i=TT"),
    unpacked::<false>("dot", "us", "i=TS"),
    unpacked::<true>("dot", "su", "i=TU"),
    unpacked::<false>("dot_acc_sat", "uu", "u=TTu"),
    unpacked::<true>("dot_acc_sat", "ss", "i=TTi"),
    unpacked::<false>("dot_acc_sat", "us", "i=TSi"),
    unpacked::<true>("dot_acc_sat", "su", "i=TUi"),
    packed::<false, false>("dot_4x8packed_uu_uint", "u=TT"),
    packed::<true, true>("dot_4x8packed_ss_int", "i=TT"),
    packed::<false, true>("dot_4x8packed_us_int", "i=TT"),
    packed::<true, false>("dot_4x8packed_su_int", "i=TT"),
    packed::<false, false>("dot_acc_sat_4x8packed_uu_uint", "u=TTu"),
    packed::<true, true>("dot_acc_sat_4x8packed_ss_int", "i=TTi"),
    packed::<false, true>("dot_acc_sat_4x8packed_us_int", "i=TTi"),
    packed::<true, false>("dot_acc_sat_4x8packed_su_int", "i=TTi"),
];

/// Both functions of the clock with this bit in `CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR`.
const fn clock<const BIT: usize>(name: &'static str, in_halves: &'static str) -> [Function; 2] {
    let function = Function::new(name, "T=", &[], Model::Unknown).needing(|| {
        let name = ["a device clock", "a work-group clock", "a sub-group clock"][BIT];
        capability("cl_khr_kernel_clock", name, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, 1 << BIT)
    });
    [
        function.only(|ty| ty == Ulong.vector(1)),
        Function { name: in_halves, ..function }.only(|ty| ty == Uint.vector(2)),
    ]
}

const CLOCKS: &[[Function; 2]] = &[
    clock::<0>("clock_read_device", "clock_read_hilo_device"),
    clock::<1>("clock_read_work_group", "clock_read_hilo_work_group"),
    clock::<2>("clock_read_sub_group", "clock_read_hilo_sub_group"),
];

pub fn register(suite: &mut Suite) {
    table_test!(
        suite,
        "integer",
        "Each overload of an integer function builds and gives exact values.",
        "OpenCL_C#integer-functions",
        INTEGER.iter().chain(DOT_PRODUCTS),
        |ty| !ty.is_float()
    );
    table_test!(
        suite,
        "clock",
        "A kernel that reads a clock builds and runs.",
        "OpenCL_C#kernel-clock-functions",
        CLOCKS.as_flattened(),
        ScalarTy::is_unsigned
    );
}
