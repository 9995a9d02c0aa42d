//! The math functions.

use super::{
    call::{Build, Space},
    function::{Draw, Draw::*, Function, Model, table_test},
    overloads, types,
};
use harness::prelude::*;
use std::f64::consts::PI;

pub const SMALL: &[Draw] = &[Between(-2.0, 2.0)];
pub const LARGE: &[Draw] = &[Between(-20.0, 20.0)];
const UNIT: &[Draw] = &[Between(-0.875, 0.875)];
const POSITIVE: &[Draw] = &[Between(0.25, 12.0)];
const ABOVE_ONE: &[Draw] = &[Between(1.25, 12.0)];
const TANPI: &[Draw] = &[List(&[0.25, -0.125, 0.375, 0.875, -0.25, 1.125, -1.375])];
const GAMMA: &[Draw] = &[List(&[2.5, -0.5, 4.0, 0.25, -1.5, 5.5, 3.25])];
const QUOTIENT: &[Draw] = &[Between(-20.0, 20.0), List(&[3.0, -1.25, 0.75, 7.0, -2.5])];
const POWER: &[Draw] = &[Between(0.5, 4.0), Between(-2.0, 2.0)];
const EXPONENTS: Draw = List(&[2.0, -1.0, 3.0, 1.0, -2.0, 4.0, -3.0]);

/// The error of functions that have few exact bits, or no stated precision.
pub const LOOSE: f64 = 1.0 / 64.0;
/// The precision of `native_` functions is the implementation's choice, so only three bits are asked of them.
const NATIVE: f64 = 1.0 / 8.0;

pub const fn real(
    name: &'static str,
    signature: &'static str,
    draws: &'static [Draw],
    model: fn([f64; 4]) -> f64,
) -> Function {
    Function::new(name, signature, draws, Model::Real(model))
}

const fn pair(
    name: &'static str,
    signature: &'static str,
    draws: &'static [Draw],
    model: fn([f64; 4]) -> [f64; 2],
) -> Function {
    Function::new(name, signature, draws, Model::Pair(model))
}

/// The `half_` and the `native_` form of a function.
const fn reduced(
    [half, native]: [&'static str; 2],
    signature: &'static str,
    draws: &'static [Draw],
    model: fn([f64; 4]) -> f64,
) -> [Function; 2] {
    let function = real(half, signature, draws, model).only(|ty| ty.element() == ScalarTy::Float);
    [function.within(LOOSE), Function { name: native, ..function }.within(NATIVE)]
}

const FMAX: Function = real("fmax", "T=TT", LARGE, |[x, y, ..]| x.max(y));
const FMIN: Function = real("fmin", "T=TT", LARGE, |[x, y, ..]| x.min(y));
const LDEXP: Function = real("ldexp", "T=TI", &[Between(-20.0, 20.0), EXPONENTS], |[x, n, ..]| x * n.exp2());

const MATH: &[Function] = &[
    real("acos", "T=T", UNIT, |[x, ..]| x.acos()),
    real("acosh", "T=T", ABOVE_ONE, |[x, ..]| x.acosh()),
    real("acospi", "T=T", UNIT, |[x, ..]| x.acos() / PI),
    real("asin", "T=T", UNIT, |[x, ..]| x.asin()),
    real("asinh", "T=T", SMALL, |[x, ..]| x.asinh()),
    real("asinpi", "T=T", UNIT, |[x, ..]| x.asin() / PI),
    real("atan", "T=T", SMALL, |[x, ..]| x.atan()),
    real("atan2", "T=TT", SMALL, |[x, y, ..]| x.atan2(y)),
    real("atan2pi", "T=TT", SMALL, |[x, y, ..]| x.atan2(y) / PI),
    real("atanh", "T=T", UNIT, |[x, ..]| x.atanh()),
    real("atanpi", "T=T", SMALL, |[x, ..]| x.atan() / PI),
    real("cbrt", "T=T", LARGE, |[x, ..]| x.cbrt()),
    real("ceil", "T=T", LARGE, |[x, ..]| x.ceil()),
    real("copysign", "T=TT", LARGE, |[x, y, ..]| x.copysign(y)),
    real("cos", "T=T", SMALL, |[x, ..]| x.cos()),
    real("cosh", "T=T", SMALL, |[x, ..]| x.cosh()),
    real("cospi", "T=T", SMALL, |[x, ..]| (x * PI).cos()),
    real("erf", "T=T", SMALL, |[x, ..]| erf(x)),
    real("erfc", "T=T", SMALL, |[x, ..]| 1.0 - erf(x)),
    real("exp", "T=T", SMALL, |[x, ..]| x.exp()),
    real("exp2", "T=T", SMALL, |[x, ..]| x.exp2()),
    real("exp10", "T=T", SMALL, |[x, ..]| 10_f64.powf(x)),
    real("expm1", "T=T", SMALL, |[x, ..]| x.exp_m1()),
    real("fabs", "T=T", LARGE, |[x, ..]| x.abs()),
    real("fdim", "T=TT", LARGE, |[x, y, ..]| (x - y).max(0.0)),
    real("floor", "T=T", LARGE, |[x, ..]| x.floor()),
    real("fma", "T=TTT", SMALL, |[x, y, z, ..]| x * y + z),
    real("fmod", "T=TT", QUOTIENT, |[x, y, ..]| x % y),
    real("hypot", "T=TT", LARGE, |[x, y, ..]| x.hypot(y)),
    real("lgamma", "T=T", GAMMA, |[x, ..]| gamma(x).abs().ln()).within(LOOSE),
    real("log", "T=T", POSITIVE, |[x, ..]| x.ln()),
    real("log2", "T=T", POSITIVE, |[x, ..]| x.log2()),
    real("log10", "T=T", POSITIVE, |[x, ..]| x.log10()),
    real("log1p", "T=T", POSITIVE, |[x, ..]| x.ln_1p()),
    real("logb", "T=T", LARGE, |[x, ..]| exponent(x)),
    real("mad", "T=TTT", SMALL, |[x, y, z, ..]| x * y + z).within(LOOSE),
    real("maxmag", "T=TT", SMALL, |[x, y, ..]| if (x.abs(), x) > (y.abs(), y) { x } else { y }),
    real("minmag", "T=TT", SMALL, |[x, y, ..]| if (x.abs(), x) < (y.abs(), y) { x } else { y }),
    real("pow", "T=TT", POWER, |[x, y, ..]| x.powf(y)),
    real("powr", "T=TT", POWER, |[x, y, ..]| x.powf(y)),
    real("remainder", "T=TT", QUOTIENT, |[x, y, ..]| remquo(x, y)[0]),
    real("rint", "T=T", LARGE, |[x, ..]| x.round_ties_even()),
    real("round", "T=T", LARGE, |[x, ..]| x.round()),
    real("rsqrt", "T=T", POSITIVE, |[x, ..]| x.sqrt().recip()),
    real("sin", "T=T", SMALL, |[x, ..]| x.sin()),
    real("sinh", "T=T", SMALL, |[x, ..]| x.sinh()),
    real("sinpi", "T=T", SMALL, |[x, ..]| (x * PI).sin()),
    real("sqrt", "T=T", POSITIVE, |[x, ..]| x.sqrt()),
    real("tan", "T=T", UNIT, |[x, ..]| x.tan()),
    real("tanh", "T=T", SMALL, |[x, ..]| x.tanh()),
    real("tanpi", "T=T", TANPI, |[x, ..]| (x * PI).tan()),
    real("tgamma", "T=T", GAMMA, |[x, ..]| gamma(x)),
    real("trunc", "T=T", LARGE, |[x, ..]| x.trunc()),
    FMAX,
    FMAX.mixed("T=Tt"),
    FMAX.constant("T=Tt"),
    FMIN,
    FMIN.mixed("T=Tt"),
    FMIN.constant("T=Tt"),
    LDEXP,
    LDEXP.mixed("T=Ti"),
    real("ilogb", "I=T", LARGE, |[x, ..]| exponent(x)),
    real("nan", "T=U", &[Between(0.0, 100.0)], |_| f64::NAN),
    real("pown", "T=TI", &[Between(-2.0, 2.0), EXPONENTS], |[x, n, ..]| x.powf(n)),
    real("rootn", "T=TI", &[Between(0.25, 12.0), EXPONENTS], |[x, n, ..]| x.powf(n.recip())),
    Function::new("nextafter", "T=TT", LARGE, Model::Whole(next_after)),
];

const REDUCED: &[[Function; 2]] = &[
    reduced(["half_cos", "native_cos"], "T=T", SMALL, |[x, ..]| x.cos()),
    reduced(["half_divide", "native_divide"], "T=TT", QUOTIENT, |[x, y, ..]| x / y),
    reduced(["half_exp", "native_exp"], "T=T", SMALL, |[x, ..]| x.exp()),
    reduced(["half_exp2", "native_exp2"], "T=T", SMALL, |[x, ..]| x.exp2()),
    reduced(["half_exp10", "native_exp10"], "T=T", SMALL, |[x, ..]| 10_f64.powf(x)),
    reduced(["half_log", "native_log"], "T=T", POSITIVE, |[x, ..]| x.ln()),
    reduced(["half_log2", "native_log2"], "T=T", POSITIVE, |[x, ..]| x.log2()),
    reduced(["half_log10", "native_log10"], "T=T", POSITIVE, |[x, ..]| x.log10()),
    reduced(["half_powr", "native_powr"], "T=TT", POWER, |[x, y, ..]| x.powf(y)),
    reduced(["half_recip", "native_recip"], "T=T", POSITIVE, |[x, ..]| x.recip()),
    reduced(["half_rsqrt", "native_rsqrt"], "T=T", POSITIVE, |[x, ..]| x.sqrt().recip()),
    reduced(["half_sin", "native_sin"], "T=T", SMALL, |[x, ..]| x.sin()),
    reduced(["half_sqrt", "native_sqrt"], "T=T", POSITIVE, |[x, ..]| x.sqrt()),
    reduced(["half_tan", "native_tan"], "T=T", UNIT, |[x, ..]| x.tan()),
];

const WITH_POINTER: &[Function] = &[
    pair("fract", "T=T*T", LARGE, |[x, ..]| [x - x.floor(), x.floor()]),
    pair("frexp", "T=T*I", LARGE, |[x, ..]| [x / (exponent(x) + 1.0).exp2(), exponent(x) + 1.0]),
    pair("lgamma_r", "T=T*I", GAMMA, |[x, ..]| [gamma(x).abs().ln(), gamma(x).signum()]).within(LOOSE),
    pair("modf", "T=T*T", LARGE, |[x, ..]| [x.fract(), x.trunc()]),
    pair("remquo", "T=TT*I", QUOTIENT, |[x, y, ..]| remquo(x, y)),
    pair("sincos", "T=T*T", SMALL, |[x, ..]| [x.sin(), x.cos()]),
];

fn exponent(x: f64) -> f64 {
    (x.to_bits() >> 52 & 0x7ff) as f64 - 1023.0
}

fn remquo(x: f64, y: f64) -> [f64; 2] {
    let quotient = (x / y).round_ties_even();
    [x - quotient * y, quotient]
}

/// For an `x` that is not zero.
fn next_after(ty: VectorTy, [x, y, ..]: [i128; 4]) -> i128 {
    let [from, to] = [x, y].map(|bits| ty.element().real(bits as u64));
    x + i128::from(from != to) * if (to > from) == (from > 0.0) { 1 } else { -1 }
}

/// Taylor's series, for a small `x`.
fn erf(x: f64) -> f64 {
    let add = |(sum, power): (f64, f64), n: f64| (sum + power / (2.0 * n + 1.0), -power * x * x / (n + 1.0));
    (0..40).map(f64::from).fold((0.0, x), add).0 * std::f64::consts::FRAC_2_SQRT_PI
}

/// Stirling's series at `x + 20`, brought back by the recurrence.
fn gamma(x: f64) -> f64 {
    let far = x + 20.0;
    let stirling = (2.0 * PI / far).sqrt() * (far * far.ln() - far + 1.0 / (12.0 * far)).exp();
    (0..20).fold(stirling, |gamma, n| gamma / (x + f64::from(n)))
}

params! {
    struct Pointer {
        function: &'static Function = WITH_POINTER,
        ty: ScalarTy = types(ScalarTy::is_float),
        width: usize = VectorTy::WIDTHS,
        space: Space = Space::WRITABLE,
        build: Build = [Build::Old, Build::Newest],
    }
}

pub fn register(suite: &mut Suite) {
    table_test!(
        suite,
        "math",
        "Each overload of a math function builds and gives easy values.",
        "OpenCL_C#math-functions",
        MATH.iter().chain(REDUCED.as_flattened()),
        ScalarTy::is_float
    );
    let description =
        "A math function stores its second result in each address space, and nothing beside it.";
    overloads(suite, "math_pointer", description, |p: Pointer| {
        p.function.call(p.ty.vector(p.width), p.space, p.build)
    })
    .spec("OpenCL_C#math-functions")
    .keep(|p| p.space.exists_in(p.build))
    .also_wimpy(|p| p.build == p.space.build() && p.width == 1)
    .run(|t, p| p.function.run(t, p.ty.vector(p.width), p.space, p.build));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_give_known_values() {
        for (got, right) in [(erf(-2.0), -0.995_322_265), (gamma(5.0), 24.0), (gamma(-0.5), -2.0 * PI.sqrt())]
        {
            assert!((got / right - 1.0).abs() < 1e-6, "{got} is not {right}");
        }
    }
}
