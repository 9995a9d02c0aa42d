//! The races that the matrix has no time or no shape for: long ones, and those that a compiler may merge.

use crate::{
    case::{Case, Place, Uniform},
    launch::{self, Effort},
    matrix::{scripted, usual},
    op::Op::{self, *},
    types::Ty,
};
use harness::prelude::*;

const TYPES: [Ty; 7] = [Ty::Int, Ty::Uint, Ty::Long, Ty::Ulong, Ty::Float, Ty::Double, Ty::Half];

params! {
    struct Long {
        op: Op = [Store, Exchange, Strong, Weak, Add, Sub, Or, Xor, And, Min, Max, TestAndSet],
        ty: Ty = TYPES,
        order: Option<Order> = [None, Some(Order::Relaxed)],
    }
}

params! {
    struct Merged {
        op: Op = [Exchange, Add, Sub, Or, Xor, And, Min, Max],
        ty: Ty = TYPES,
        scope: Scope = [Scope::WorkGroup, Scope::Device],
        place: Place = [Place::Global, Place::Local],
        same: Uniform,
    }
}

pub fn register(suite: &mut Suite) {
    let groups =
        |Long { op, ty, order }| Case { ty, order, scope: order.and(Some(Scope::Device)), ..Case::of(op) };
    long(suite, "atomic_contention", "Calls stay atomic while work-groups are seen to run at once.", groups);
    let host = |Long { op, ty, order }| {
        let order = order.or(Some(Order::SeqCst));
        Case { ty, order, scope: Some(Scope::AllSvmDevices), place: Place::Svm, ..Case::of(op) }
    };
    long(
        suite,
        "svm_atomic_contention",
        "Calls stay atomic while the host is seen to run beside the kernel.",
        host,
    );

    let merged = |Merged { op, ty, scope, place, same }| Case {
        ty,
        order: Some(Order::Relaxed),
        scope: Some(scope),
        place,
        uniform: Some(same),
        ..Case::of(op)
    };
    let description =
        "Calls that visibly share an address still act one at a time, whichever work-items make them.";
    let test = scripted(suite, "atomic_uniform", description, merged)
        .spec("OpenCL_C#atomic_fetch_key")
        .keep(move |p| merged(p).exists() && (p.op, p.same) != (Exchange, Uniform::Unused))
        .wimpy_pairs();
    usual(test, merged);
}

fn long(suite: &mut Suite, name: &str, description: &str, case: fn(Long) -> Case) {
    let case = move |p: Long| Case { failure: case(p).order.filter(|_| p.op.compares()), ..case(p) };
    scripted(suite, name, description, case)
        .spec("OpenCL_API#memory-ordering-rules")
        .keep(move |p| case(p).exists() && (p.op != TestAndSet || p.ty == Ty::Uint))
        .exclusive()
        .cost(|_| 30)
        .also_wimpy(move |p| p.order.is_some() && case(p).place == Place::Global)
        .run(move |t, p| run_long(t, case(p)));
}

/// Runs a case at length. It is Warn if its threads never overlapped, since it then says little of atomicity.
fn run_long(t: &Ctx, case: Case) -> Result<()> {
    if !launch::run(t, case.switched(&t.settings().atomics), Effort::LONG)? {
        t.warn("the threads were never seen to run at the same time");
    }
    Ok(())
}
