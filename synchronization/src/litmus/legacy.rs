//! The relaxed shapes across groups with the functions of OpenCL 1.x, which is all that some GPUs have for that.

use super::{
    case::{Across, Case, Dialect, Place},
    runner,
    shapes::{SHAPES, Shape},
    source,
    variant::By,
};
use harness::{base::Label, prelude::*};
use std::borrow::Cow;

pub const CASE: Case = Case {
    order: Some(Order::Relaxed),
    by: By::Atomics,
    across: Across::Groups,
    memory: Place::Buffer,
    ty: ScalarTy::Uint,
};

#[derive(Clone, Copy, Debug)]
struct Named(&'static Shape);

impl Label for Named {
    fn label(&self) -> Cow<'static, str> {
        self.0.name.into()
    }
}

params! { struct P { shape: Named = SHAPES.iter().map(Named) } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("litmus_1x", "Across groups, the OpenCL 1.x functions are seen to act as relaxed atomics.")
        .spec("OpenCL_C#atomic-legacy")
        // An ordinary access would be a data race.
        .keep(|p| p.shape.0.threads.iter().copied().flatten().all(|op| op.order.is_some()))
        .needs(|_| Need::opencl_c(1, 1))
        .kernel(|p| source::unit(p.shape.0, CASE, Dialect::Legacy))
        .exclusive()
        .cost(|p| CASE.cost(p.shape.0))
        .run(|t, p| runner::run(t, p.shape.0, CASE, Dialect::Legacy));
}
