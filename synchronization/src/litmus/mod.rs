//! The memory model: small programs run many times over, whose outcomes the model must allow.

mod case;
mod host;
mod layout;
mod legacy;
mod model;
mod program;
mod runner;
mod shapes;
mod source;
mod stress;
mod tally;
mod variant;

use case::{Across, Case, Dialect};
use harness::prelude::*;
use variant::By;

pub fn register(suite: &mut Suite) {
    for shape in shapes::SHAPES {
        suite
            .test::<Case>(format!("litmus_{}", shape.name), shape.description)
            .spec("OpenCL_API#memory-ordering-rules")
            .also_checks(&[
                "OpenCL_API#memory-consistency-model",
                "OpenCL_API#_atomic_operations",
                "OpenCL_C#order-and-consistency",
            ])
            .keep(|case| case.is_listed(shape))
            .needs(|case| case.needs(shape))
            .kernel(|case| source::unit(shape, case, Dialect::C11))
            .family("litmus")
            .exclusive()
            .cost(|case| case.cost(shape))
            // This is the reordering that even strongly ordered processors make.
            .also_wimpy(|case| {
                shape.name == "store_buffering"
                    && matches!(case.by, By::Atomics | By::Fences)
                    && matches!(case.across, Across::Groups | Across::HostFirst)
            })
            .run(|t, case| runner::run(t, shape, case, Dialect::C11));
    }
    legacy::register(suite);
}
