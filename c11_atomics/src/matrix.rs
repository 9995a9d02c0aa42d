//! Every atomic function over types, orders, scopes and placements, each test with its `svm_` twin.

use crate::{
    case::{Case, Place, Via},
    kernel,
    launch::{self, Effort},
    op::Op,
    types::Ty,
};
use harness::{
    prelude::*,
    suite::{Params, Test},
};

axis! { enum Values { Ordinary = "ordinary", Special = "special" } }

params! { struct Init { ty: Ty, place: Place, via: Via } }
params! { struct Flag { order: Option<Order>, scope: Option<Scope>, place: Place, via: Via } }
params! { struct Plain { ty: Ty, order: Option<Order>, scope: Option<Scope>, place: Place, via: Via } }
params! {
    struct Arithmetic { ty: Ty, order: Option<Order>, scope: Option<Scope>, place: Place, via: Via, values: Values }
}
params! {
    struct Compare {
        ty: Ty, order: Option<Order>, failure: Option<Order>, scope: Option<Scope>, place: Place, via: Via,
    }
}

const FETCH: &str = "OpenCL_C#atomic_fetch_key";
const TYPES: &str = "OpenCL_C#atomic-integer-and-floating-point-types";
const FLAG_FUNCTIONS: [&str; 2] = ["OpenCL_C#atomic_flag_test_and_set", "OpenCL_C#atomic_flag_clear"];

pub fn register(suite: &mut Suite) {
    let about =
        ("OpenCL_C#the-atomic_init-function", "Each object takes its value, and no neighbour changes");
    twins(suite, "init", about, |Init { ty, place, via }| Case { ty, place, via, ..Case::of(Op::Init) });

    let whole = "Racing loads and stores are whole and coherent";
    let serial = "Racing calls return and leave what some serial order explains";
    for (op, about) in [
        (Op::Load, ("OpenCL_C#atomic_load", whole)),
        (Op::Store, ("OpenCL_C#atomic_store", whole)),
        (Op::Exchange, ("OpenCL_C#atomic_exchange", serial)),
        (Op::Or, (FETCH, serial)),
        (Op::Xor, (FETCH, serial)),
        (Op::And, (FETCH, serial)),
        (Op::OrAnd, (FETCH, "Racing threads set bits and clear them again, in some serial order")),
        (Op::Xor2, (FETCH, "Racing threads flip bits and flip them back, in some serial order")),
    ] {
        twins(suite, op.name(), about, move |Plain { ty, order, scope, place, via }| Case {
            ty,
            order,
            scope,
            place,
            via,
            ..Case::of(op)
        });
    }
    for op in [Op::Add, Op::Sub, Op::Min, Op::Max] {
        twins(
            suite,
            op.name(),
            (FETCH, serial),
            move |Arithmetic { ty, order, scope, place, via, values }| Case {
                ty,
                order,
                scope,
                place,
                via,
                special: values == Values::Special,
                ..Case::of(op)
            },
        );
    }
    for op in [Op::Strong, Op::Weak] {
        let about = ("OpenCL_C#atomic_compare_exchange", serial);
        twins(suite, op.name(), about, move |Compare { ty, order, failure, scope, place, via }| Case {
            ty,
            order,
            failure,
            scope,
            place,
            via,
            ..Case::of(op)
        });
    }
    let about =
        ("OpenCL_C#atomic_flag", "One thread at a time finds a flag clear, and may guard data with it");
    twins(suite, "flag", about, |Flag { order, scope, place, via }| Case {
        order,
        scope,
        place,
        via,
        ..Case::of(Op::TestAndSet)
    });
}

fn twins<P: Params>(
    suite: &mut Suite,
    name: &str,
    (spec, claim): (&'static str, &str),
    case: impl Fn(P) -> Case + Copy + 'static,
) {
    for (prefix, place) in [("", ""), ("svm_", ", in SVM and beside host threads where the scope allows")] {
        let test = scripted(suite, &format!("{prefix}atomic_{name}"), &format!("{claim}{place}."), case)
            .spec(spec)
            .also_checks(if name == "flag" { &FLAG_FUNCTIONS } else { &[TYPES] })
            .keep(move |p| case(p).exists() && (case(p).place == Place::Svm) != prefix.is_empty());
        usual(if prefix.is_empty() { test.wimpy_pairs() } else { test }, case);
    }
}

/// Begins a test whose cases are scripts. All such tests share their programs.
pub fn scripted<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    case: impl Fn(P) -> Case + Copy + 'static,
) -> Test<'s, P> {
    on_device(suite, name, description, case).runs_on_host()
}

/// Begins a test of cases that only a device can run.
pub fn on_device<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    case: impl Fn(P) -> Case + Copy + 'static,
) -> Test<'s, P> {
    let [for_needs, for_kernel] = [(); 2].map(|()| suite.settings().atomics.clone());
    suite
        .test::<P>(name, description)
        .family("scripts")
        .needs(move |p| case(p).switched(&for_needs).needs(&for_needs))
        .kernel(move |p| kernel::unit(case(p).switched(&for_kernel)))
        .batch(256)
        .cost(|_| 4)
}

/// Ends such a test with the usual body.
pub fn usual<P: Params>(test: Test<P>, case: impl Fn(P) -> Case + 'static) {
    test.run(move |t, p| launch::run(t, case(p).switched(&t.settings().atomics), Effort::USUAL).map(drop));
}
