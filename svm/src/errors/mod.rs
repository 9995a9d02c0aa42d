//! Calls that the driver must refuse.

mod alloc;
mod kernel;
mod operands;
mod unsupported;
mod wait_lists;

use harness::prelude::*;

pub fn register(suite: &mut Suite) {
    alloc::register(suite);
    operands::register(suite);
    wait_lists::register(suite);
    kernel::register(suite);
    unsupported::register(suite);
}
