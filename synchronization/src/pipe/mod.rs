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

use harness::{device::Version, prelude::*};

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

fn needs_pipes() -> Need {
    let is_claimed = |device: &harness::device::Probe| match device.caps.version {
        version if version < Version(3, 0) => Some(version >= Version(2, 0)),
        _ => Some(device.number(harness::device::Query::Device(CL_DEVICE_PIPE_SUPPORT))? != 0),
    };
    Need::asking("pipes", is_claimed)
}

/// Kernels take pipes from OpenCL C 2.0 on.
fn needs_pipes_in_kernels() -> Need {
    needs_pipes() & Need::opencl_c(2, 0)
}
