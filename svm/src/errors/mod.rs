//! Calls that the driver must refuse.

mod alloc;
mod kernel;
mod operands;
mod unsupported;
mod wait_lists;

use harness::{cl::ClResult, prelude::*};

pub fn register(suite: &mut Suite) {
    alloc::register(suite);
    operands::register(suite);
    wait_lists::register(suite);
    kernel::register(suite);
    unsupported::register(suite);
}

/// Checks the error of a call, and goes on. Says whether the call was refused at all, and so must have done nothing.
#[track_caller]
fn is_refused<T>(t: &Ctx, what: &str, result: ClResult<T>, codes: &[i32]) -> Result<bool> {
    let is_refused = result.is_err();
    t.go_on(t.expect_error(what, result, codes)).map(|()| is_refused)
}
