//! What generic pointers point to, where they are kept, and what they are passed to.
//!
//! `kernel::generic` has the operations on one pointer.

mod atomics;
mod calls;
mod math;
mod members;
mod origins;
mod types;

use harness::prelude::*;
use std::borrow::Cow;

const CLAUSE: &str = "OpenCL_C#the-generic-address-space";
const QUALIFIER_FUNCTIONS: &str = "OpenCL_C#address-space-qualifier-functions";

/// The most items in a group, for which the kernels declare local memory.
const GROUP: usize = 2;

fn unit(source: impl Into<Cow<'static, str>>) -> Unit {
    Unit::new(source).header(include_str!("spaces.cl")).with_all_types().define_shared("GROUP", GROUP)
}

/// Enough items that each space is chosen twice, by neighbours that choose differently.
fn range(t: &Ctx, kernel: &Kernel) -> Result<Range> {
    let size = t.max_group_size(kernel)?.min(GROUP);
    Ok(Range::groups(6 / size, size))
}

pub fn register(suite: &mut Suite) {
    types::register(suite);
    origins::register(suite);
    members::register(suite);
    math::register(suite);
    atomics::register(suite);
    calls::register(suite);
}
