//! The atomic functions of OpenCL 1.x, built as OpenCL C 1.2.

use crate::{
    case::{Case, Place, Prefix, Via},
    launch::{self, Effort},
    matrix::scripted,
    op::Op::*,
    types::Ty,
};
use harness::prelude::*;

params! {
    struct P {
        ty: Ty,
        prefix: Prefix,
        among: Scope = [Scope::WorkGroup, Scope::Device],
        place: Place = [Place::Global, Place::Local, Place::KernelScope],
        via: Via,
    }
}

pub fn register(suite: &mut Suite) {
    for op in [Add, Sub, Exchange, Min, Max, Inc, Dec, Strong, And, Or, Xor] {
        let case = move |P { ty, prefix, among, place, via }| {
            let (order, scope) = (Some(Order::Relaxed), Some(among));
            Case { ty, order, scope, place, via, legacy: Some(prefix), ..Case::of(op) }
        };
        let name = format!("atomic_{}", op.legacy_name().expect("a function of OpenCL 1.x"));
        let description =
            "Racing calls of the OpenCL 1.x function return and leave what some serial order explains.";
        scripted(suite, &name, description, case)
            .spec("OpenCL_C#atomic-legacy")
            .also_checks(&["OpenCL_C#atomic-legacy-int64"])
            .keep(move |p| case(p).is_listed_in_1x())
            .cost(|_| 12)
            // With the cores to themselves the groups overlap, so that a lost update shows.
            .company(|p| match (p.among, p.via) {
                (Scope::Device, Via::Inline) => Company::Exclusive,
                _ => Company::Any,
            })
            .also_wimpy(|p| p.via == Via::Inline && !p.place.is_declared())
            .run(move |t, p| launch::run(t, case(p), Effort::INSISTENT).map(drop));
    }
}
