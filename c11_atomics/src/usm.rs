//! The scripts of the matrix on objects in unified shared memory.

use crate::{
    case::Case,
    matrix::{on_device, usual},
    op::Op::{self, *},
    types::Ty,
};
use harness::{cl::usm::Usm, prelude::*};

params! {
    struct P {
        op: Op = [Load, Store, Exchange, Strong, Weak, Add, Sub, Or, Xor, And, Min, Max, TestAndSet],
        ty: Ty = Ty::FIXED,
        scope: Scope = [Scope::WorkGroup, Scope::Device],
        memory: Usm,
    }
}

fn case(P { op, ty, scope, memory }: P) -> Case {
    Case { ty, order: Some(Order::Relaxed), scope: Some(scope), usm: Some(memory), ..Case::of(op) }
        .with_failure()
}

pub fn register(suite: &mut Suite) {
    let description = "Racing calls on each kind of USM return and leave what some serial order explains.";
    let test = on_device(suite, "usm_atomic_operations", description, case)
        .spec("cl_intel_unified_shared_memory#_new_section_5_x_unified_shared_memory")
        .keep(|p| case(p).exists_once());
    usual(test, case);
}
