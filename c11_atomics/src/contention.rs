//! Longer scripts than the matrix has time for.

use crate::{
    case::{Case, Place, Via},
    launch::{self, Effort, NEVER_MET},
    matrix::scripted,
    op::Op::{self, *},
    types::Ty,
};
use harness::{
    prelude::*,
    suite::{Params, Test},
};

params! {
    struct Long {
        op: Op = [Store, Exchange, Strong, Weak, Add, Sub, Or, Xor, And, Min, Max, TestAndSet],
        ty: Ty = Ty::FIXED,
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
    struct Placed {
        op: Op = [Load, Store, TestAndSet],
        ty: Ty = [Ty::UINT, Ty::ULONG],
        order: Order = [Order::Relaxed, Order::SeqCst],
        scope: Scope = [Scope::SubGroup, Scope::WorkGroup, Scope::Device],
        place: Place,
        via: Via = [Via::Inline, Via::Function],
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

    let placed = |Placed { op, ty, order, scope, place, via }| Case {
        ty,
        order: Some(order),
        scope: Some(scope),
        place,
        via,
        ..Case::of(op)
    };
    let description = "Loads, stores and flags stay atomic under contention in every scope and place.";
    long(suite, "atomic_contention_places", description, placed).run(at_length(placed));
}

fn long<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    case: fn(P) -> Case,
) -> Test<'s, P> {
    let case = move |p| case(p).with_failure();
    scripted(suite, name, description, case)
        .spec("OpenCL_API#memory-ordering-rules")
        .keep(move |p| case(p).exists_once())
        .company(move |p| case(p).company_in_a_race())
        .cost(|_| 30)
}

/// The body of a long case. It is Warn if it spans groups that never overlapped, since it then says little of atomicity.
fn at_length<P>(case: fn(P) -> Case) -> impl Fn(&Ctx, P) -> Result<()> {
    move |t, p| {
        if !launch::run(t, case(p).with_failure().switched(&t.settings().atomics), Effort::LONG)? {
            t.warn(NEVER_MET);
        }
        Ok(())
    }
}
