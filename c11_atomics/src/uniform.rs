//! Calls that a compiler may merge across work-items, because it can see that they share an address.

use crate::{
    case::{Case, Place, Uniform},
    matrix::{scripted, usual},
    op::Op::{self, *},
    types::Ty,
};
use harness::{
    prelude::*,
    suite::{Params, Test},
};

const OPS: [Op; 8] = [Exchange, Add, Sub, Or, Xor, And, Min, Max];
const SCOPES: [Scope; 2] = [Scope::WorkGroup, Scope::Device];
const PLACES: [Place; 2] = [Place::Global, Place::Local];

params! {
    struct Relaxed { op: Op = OPS, ty: Ty = Ty::FIXED, scope: Scope = SCOPES, place: Place = PLACES, same: Uniform }
}

params! {
    struct Ordered {
        op: Op = OPS,
        ty: Ty = [Ty::UINT, Ty::LONG, Ty::FLOAT],
        order: Order = [Order::Acquire, Order::Release, Order::AcqRel, Order::SeqCst],
        scope: Scope = SCOPES,
        place: Place = PLACES,
        same: Uniform,
    }
}

fn case(Ordered { op, ty, order, scope, place, same }: Ordered) -> Case {
    Case { ty, order: Some(order), scope: Some(scope), place, uniform: Some(same), ..Case::of(op) }
}

pub fn register(suite: &mut Suite) {
    let relaxed = |Relaxed { op, ty, scope, place, same }| {
        case(Ordered { op, ty, order: Order::Relaxed, scope, place, same })
    };
    let description =
        "Calls that visibly share an address still act one at a time, whichever work-items make them.";
    usual(test(suite, "atomic_uniform", description, relaxed).wimpy_pairs(), relaxed);
    let description = "Calls that visibly share an address act one at a time under the stronger orders too.";
    usual(test(suite, "atomic_uniform_ordered", description, case), case);
}

fn test<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    case: fn(P) -> Case,
) -> Test<'s, P> {
    scripted(suite, name, description, case)
        .spec("OpenCL_C#atomic_fetch_key")
        .keep(move |p| is_listed(case(p)))
}

fn is_listed(case: Case) -> bool {
    let sums = matches!(case.op, Add | Sub);
    let is_telling = match case.uniform {
        Some(Uniform::Unused) => case.op != Exchange,
        Some(Uniform::One) => sums,
        _ => true,
    };
    // A half cannot count thousands of calls exactly.
    case.exists() && is_telling && !(sums && case.ty == Ty::HALF && case.literal().is_some())
}
