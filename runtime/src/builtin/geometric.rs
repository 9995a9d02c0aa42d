//! The common and the geometric functions.

use super::{
    function::{Draw::*, Function, Model, table_test},
    math::{LARGE, LOOSE, SMALL, real},
};
use harness::prelude::*;

const CLAMP: Function = real(
    "clamp",
    "T=TTT",
    &[Between(-6.0, 6.0), Between(-4.0, -1.0), Between(1.0, 4.0)],
    |[x, low, high, _]| x.clamp(low, high),
);
const MAX: Function = real("max", "T=TT", LARGE, |[x, y, ..]| x.max(y));
const MIN: Function = real("min", "T=TT", LARGE, |[x, y, ..]| x.min(y));
const MIX: Function =
    real("mix", "T=TTT", &[Between(-2.0, 2.0), Between(-2.0, 2.0), Between(0.125, 0.875)], |[x, y, a, _]| {
        x + (y - x) * a
    })
    .within(LOOSE);
const STEP: Function = real("step", "T=TT", SMALL, |[edge, x, ..]| f64::from(x >= edge));
const SMOOTHSTEP: Function = real(
    "smoothstep",
    "T=TTT",
    &[Between(-2.0, -1.0), Between(1.0, 2.0), Between(-2.0, 2.0)],
    |[low, high, x, _]| {
        let part = ((x - low) / (high - low)).clamp(0.0, 1.0);
        part * part * (3.0 - 2.0 * part)
    },
)
.within(LOOSE);

const COMMON: &[Function] = &[
    CLAMP,
    CLAMP.mixed("T=Ttt"),
    MAX,
    MAX.mixed("T=Tt"),
    MAX.constant("T=Tt"),
    MIN,
    MIN.mixed("T=Tt"),
    MIN.constant("T=Tt"),
    MIX,
    MIX.mixed("T=TTt"),
    STEP,
    STEP.mixed("T=tT"),
    SMOOTHSTEP,
    SMOOTHSTEP.mixed("T=ttT"),
    real("degrees", "T=T", SMALL, |[x, ..]| x.to_degrees()),
    real("radians", "T=T", LARGE, |[x, ..]| x.to_radians()),
    real("sign", "T=T", LARGE, |[x, ..]| x.signum()),
];

const fn geometric(
    name: &'static str,
    signature: &'static str,
    model: fn(&[Vec<f64>]) -> Vec<f64>,
) -> Function {
    Function::new(name, signature, SMALL, Model::Across(model)).only(|ty| ty.width() <= 4)
}

const fn fast(name: &'static str, function: Function) -> Function {
    Function { name, ..function }.only(|ty| ty.width() <= 4 && ty.element() == ScalarTy::Float).within(LOOSE)
}

const DISTANCE: Function = geometric("distance", "t=TT", |p| {
    vec![length(&Vec::from_iter(p[0].iter().zip(&p[1]).map(|(a, b)| a - b)))]
});
const LENGTH: Function = geometric("length", "t=T", |p| vec![length(&p[0])]);
const NORMALIZE: Function =
    geometric("normalize", "T=T", |p| p[0].iter().map(|x| x / length(&p[0])).collect());

const GEOMETRIC: &[Function] = &[
    geometric("cross", "T=TT", cross).only(|ty| matches!(ty.width(), 3 | 4)),
    geometric("dot", "t=TT", |p| vec![dot(&p[0], &p[1])]),
    DISTANCE,
    LENGTH,
    NORMALIZE,
    fast("fast_distance", DISTANCE),
    fast("fast_length", LENGTH),
    fast("fast_normalize", NORMALIZE),
];

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn length(p: &[f64]) -> f64 {
    dot(p, p).sqrt()
}

fn cross(p: &[Vec<f64>]) -> Vec<f64> {
    let minor = |i: usize, j: usize| p[0][i] * p[1][j] - p[0][j] * p[1][i];
    vec![minor(1, 2), minor(2, 0), minor(0, 1), 0.0]
}

pub fn register(suite: &mut Suite) {
    table_test!(
        suite,
        "common",
        "Each overload of a common function builds and gives easy values.",
        "OpenCL_C#common-functions",
        COMMON,
        ScalarTy::is_float
    );
    table_test!(
        suite,
        "geometric",
        "Each overload of a geometric function builds and gives easy values.",
        "OpenCL_C#geometric-functions",
        GEOMETRIC,
        ScalarTy::is_float
    );
}
