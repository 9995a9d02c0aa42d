//! Pipes. No kernel waits for another: producers and consumers run one after the other.

mod chain;
mod errors;
mod flow;
mod limits;
mod order;
mod packet;
mod queries;
mod reservations;
mod rig;
mod room;

use harness::prelude::*;

const CLAUSE: &str = "OpenCL_C#pipe-functions";

pub fn register(suite: &mut Suite) {
    flow::register(suite);
    room::register(suite);
    reservations::register(suite);
    chain::register(suite);
    limits::register(suite);
    queries::register(suite);
    errors::register(suite);
}

/// Kernels take pipes from OpenCL C 2.0 on.
pub fn needs_pipes_in_kernels() -> Need {
    Need::pipes() & Need::opencl_c(2, 0)
}
