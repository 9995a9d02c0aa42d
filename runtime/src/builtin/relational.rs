//! The relational functions.

use super::{
    function::{Draw, Draw::*, Function, Model, table_test},
    integer::whole,
    math::real,
};
use harness::prelude::*;

/// The first six pairs, which are all that a scalar gets, make each function both true and false.
const PAIRS: &[Draw] = &[
    List(&[1.0, -2.0, 3.0, f64::NAN, f64::INFINITY, -0.0, 1.5]),
    List(&[1.0, 0.5, -1.0, 1.0, 4.0, 0.0, f64::NAN]),
];

const fn truth(name: &'static str, signature: &'static str, model: fn([f64; 4]) -> f64) -> Function {
    real(name, signature, PAIRS, model).only(|ty| ty.element().is_float())
}

const fn of_signs(name: &'static str, model: fn(&[Vec<f64>]) -> Vec<f64>) -> Function {
    Function::new(name, "i=T", &[Signs], Model::Across(model))
        .only(|ty| ty.element() == ty.element().signed())
}

const fn select(form: &'static str, signature: &'static str) -> Function {
    let draws = &[Any, Any, List(&[0.0, -1.0, 1.0, -128.0, 64.0, 0.0, -2.0])];
    let model = Model::Whole(|ty, [a, b, choice, _]| {
        let deciding = if ty.width() == 1 { u64::MAX } else { ty.element().sign() };
        if choice as u64 & deciding == 0 { a } else { b }
    });
    Function::new("select", signature, draws, model).form(form)
}

const RELATIONAL: &[Function] = &[
    truth("isequal", "B=TT", |[x, y, ..]| (x == y).into()),
    truth("isnotequal", "B=TT", |[x, y, ..]| (x != y).into()),
    truth("isgreater", "B=TT", |[x, y, ..]| (x > y).into()),
    truth("isgreaterequal", "B=TT", |[x, y, ..]| (x >= y).into()),
    truth("isless", "B=TT", |[x, y, ..]| (x < y).into()),
    truth("islessequal", "B=TT", |[x, y, ..]| (x <= y).into()),
    truth("islessgreater", "B=TT", |[x, y, ..]| x.partial_cmp(&y).is_some_and(|it| it.is_ne()).into()),
    truth("isordered", "B=TT", |[x, y, ..]| x.partial_cmp(&y).is_some().into()),
    truth("isunordered", "B=TT", |[x, y, ..]| x.partial_cmp(&y).is_none().into()),
    truth("isfinite", "B=T", |[x, ..]| x.is_finite().into()),
    truth("isinf", "B=T", |[x, ..]| x.is_infinite().into()),
    truth("isnan", "B=T", |[x, ..]| x.is_nan().into()),
    truth("isnormal", "B=T", |[x, ..]| x.is_normal().into()),
    truth("signbit", "B=T", |[x, ..]| x.is_sign_negative().into()),
    of_signs("any", |p| vec![p[0].iter().any(|&x| x < 0.0).into()]),
    of_signs("all", |p| vec![p[0].iter().all(|&x| x < 0.0).into()]),
    whole("bitselect", "T=TTT", |_, [a, b, choice, _]| a & !choice | b & choice),
    select("signed", "T=TTS"),
    select("unsigned", "T=TTU"),
];

pub fn register(suite: &mut Suite) {
    table_test!(
        suite,
        "relational",
        "Each overload of a relational function builds and gives exact values.",
        "OpenCL_C#relational-functions",
        RELATIONAL,
        |_| true
    );
}
