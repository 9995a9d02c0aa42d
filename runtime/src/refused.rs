//! A wrong call, and the state that it must leave alone.

use harness::{
    cl::{ClResult, Enqueue},
    kits::misuse::Misuse,
    prelude::*,
};

/// Checks the error, and then `afterwards`. What a call that was let through has changed is no further fault.
#[track_caller]
pub fn expect_refusal<T>(
    t: &Ctx,
    (what, codes): (&str, &[i32]),
    result: ClResult<T>,
    afterwards: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let was_refused = result.is_err();
    t.go_on(t.expect_error(what, result, codes))?;
    if was_refused { afterwards() } else { Ok(()) }
}

/// Like [`expect_refusal`], for a mistake that any command can be given.
#[track_caller]
pub fn expect_misuse_refused(
    t: &Ctx,
    mistake: Misuse,
    issue: impl FnOnce(Enqueue) -> ClResult<()>,
    afterwards: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut was_refused = false;
    let issue = |command: Enqueue| issue(command).inspect_err(|_| was_refused = true);
    t.go_on(mistake.expect_refused(t, t.queue().enqueue(), issue))?;
    if was_refused { afterwards() } else { Ok(()) }
}
