//! `test_runtime`: launches, buffers, images, programs, and a device's claims.

mod buffer;
mod call;
mod child;
mod claims;
mod destructors;
mod image;
mod kernel;
mod program;
mod queue;
mod table;
mod work_item;

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(suite: &mut Suite) {
    work_item::register(suite);
    buffer::register(suite);
    image::register(suite);
    program::register(suite);
    kernel::register(suite);
    child::register(suite);
    queue::register(suite);
    claims::register(suite);
}

fn main() -> ExitCode {
    harness::main("runtime", register)
}
