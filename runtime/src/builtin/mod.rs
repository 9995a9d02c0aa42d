//! Every overload of the built-in functions builds, links and gives easy values. Precision is not the subject.
//!
//! A case is one overload, so its name is exact even if the compiler crashes, and it hides no other.

mod call;
mod convert;
mod function;
mod geometric;
mod integer;
mod math;
mod memory;
mod relational;
mod rounding;
mod value;
mod vector;

use harness::{
    prelude::*,
    suite::{Params, Test},
};

/// The most arms of a program. Some compilers take far longer for each of more, or nest a larger `switch` too deeply.
const BATCH: usize = 72;
const WIDTHS: [usize; 6] = VectorTy::WIDTHS;

pub fn register(suite: &mut Suite) {
    math::register(suite);
    integer::register(suite);
    geometric::register(suite);
    relational::register(suite);
    convert::register(suite);
    memory::register(suite);
    vector::register(suite);
}

/// Starts a test whose cases are the overloads that `call` gives.
fn overloads<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    call: impl Fn(P) -> call::Call + Copy + 'static,
) -> Test<'s, P> {
    suite
        .test::<P>(format!("builtin_{name}"), description)
        .needs(move |p| call(p).needs())
        .kernel(move |p| call(p).unit())
        .family("builtin")
        .batch(BATCH)
        .cost(move |p| call(p).cost())
}

fn types(wanted: fn(ScalarTy) -> bool) -> impl Iterator<Item = ScalarTy> {
    ScalarTy::ALL.iter().copied().filter(move |&ty| wanted(ty))
}
