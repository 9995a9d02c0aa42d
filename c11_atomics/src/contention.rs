//! The races that the matrix has no time or no shape for: long ones, and those that a compiler may merge.

use crate::{
    case::{Case, Place, Uniform, Via},
    launch::{self, Effort},
    matrix::{scripted, usual},
    op::Op::{self, *},
    types::Ty,
};
use harness::{
    prelude::*,
    suite::{Params, Test},
};

const TYPES: [Ty; 7] = [Ty::INT, Ty::UINT, Ty::LONG, Ty::ULONG, Ty::FLOAT, Ty::DOUBLE, Ty::HALF];

params! {
    struct Long {
        op: Op = [Store, Exchange, Strong, Weak, Add, Sub, Or, Xor, And, Min, Max, TestAndSet],
        ty: Ty = TYPES,
        order: Option<Order> = [None, Some(Order::Relaxed)],
    }
}

params! {
    struct Forms {
        op: Op = [Load, Store, Exchange, Strong, Weak, Add, Sub, Or, Xor, And, Min, Max, TestAndSet],
        ty: Ty = [Ty::UINT, Ty::ULONG],
        order: Option<Order>,
        scope: Option<Scope> = [None, Some(Scope::Device), Some(Scope::AllSvmDevices)],
        via: Via = [Via::Inline, Via::Generic],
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
    let description = "Calls stay atomic while work-groups are seen to run at once.";
    long(suite, "atomic_contention", description, groups)
        .also_wimpy(|p| p.order.is_some())
        .run(at_length(groups));

    let host = |Long { op, ty, order }| {
        let order = order.or(Some(Order::SeqCst));
        Case { ty, order, scope: Some(Scope::AllSvmDevices), place: Place::Svm, ..Case::of(op) }
    };
    let description = "Calls stay atomic while the host is seen to run beside the kernel.";
    long(suite, "svm_atomic_contention", description, host).run(at_length(host));

    let forms = |Forms { op, ty, order, scope, via }| Case { ty, order, scope, via, ..Case::of(op) };
    let description = "Calls stay atomic under contention with every order, scope and kind of pointer.";
    long(suite, "atomic_contention_forms", description, forms).wimpy_pairs().run(at_length(forms));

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

/// A compare-exchange fails with the strongest order that its own allows.
fn with_failure(case: Case) -> Case {
    let failure = case.order.filter(|_| case.op.compares()).map(|order| match order {
        Order::Release => Order::Relaxed,
        Order::AcqRel => Order::Acquire,
        order => order,
    });
    Case { failure, ..case }
}

fn long<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    case: fn(P) -> Case,
) -> Test<'s, P> {
    let case = move |p| with_failure(case(p));
    scripted(suite, name, description, case)
        .spec("OpenCL_API#memory-ordering-rules")
        .keep(move |p| case(p).exists() && (case(p).op != TestAndSet || case(p).ty == Ty::UINT))
        .exclusive()
        .cost(|_| 30)
}

/// The body of a long case. It is Warn if its threads never overlapped, since it then says little of atomicity.
fn at_length<P>(case: fn(P) -> Case) -> impl Fn(&Ctx, P) -> Result<()> {
    move |t, p| {
        if !launch::run(t, with_failure(case(p)).switched(&t.settings().atomics), Effort::LONG)? {
            t.warn("the threads were never seen to run at the same time");
        }
        Ok(())
    }
}
