//! Kernels at the limits that the device reports. A driver may refuse them for lack of resources, but not crash.

mod allocation;
mod arguments;
mod memory;
mod names;

use harness::{
    cl::{BuildError, ClResult},
    prelude::*,
};

/// The errors for a lack of resources.
pub const LACKS: [i32; 3] = [CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE];

pub fn register(suite: &mut Suite) {
    memory::register(suite);
    arguments::register(suite);
    names::register(suite);
    allocation::register(suite);
}

/// Builds the kernel `test`. A refusal with one of the `allowed` codes ends the case as Warn.
fn build(t: &Ctx, unit: &Unit, allowed: &[i32]) -> Result<Kernel> {
    let program = t.build(unit).map_err(|error| match error.downcast_ref::<Box<BuildError>>() {
        Some(failed) if allowed.contains(&failed.error.code) => {
            t.inconclusive(format_args!("the build was refused: {}", failed.error))
        }
        _ => error,
    })?;
    Ok(program.kernel("test")?)
}

/// Sets the arguments, launches and waits. Gives the error of a refusal for lack of resources, and fails on any other.
fn attempt(t: &Ctx, kernel: &Kernel, range: &Range, args: &[&dyn Arg]) -> Result<ClResult<()>> {
    let result = kernel.set_args(args).and_then(|()| {
        let event = t.queue().enqueue().kernel(kernel, range)?.event();
        event.wait().map_err(|mut error| {
            error.code = event.status().ok().filter(|&status| status < 0).unwrap_or(error.code);
            error
        })
    });
    match result {
        Err(error) if !LACKS.contains(&error.code) => Err(error.into()),
        result => Ok(result),
    }
}

/// Like [`attempt`] within the device's limits, where a refusal is allowed but ends the case as Warn.
fn launch(t: &Ctx, kernel: &Kernel, range: &Range, args: &[&dyn Arg]) -> Result<()> {
    attempt(t, kernel, range, args)?
        .map_err(|error| t.inconclusive(format_args!("refused for lack of resources: {error}")))
}
