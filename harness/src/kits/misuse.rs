//! The mistakes that any command can be given, and the state that a wrong call must leave alone.

use crate::{
    cl::{ClResult, Enqueue, UserEvent, consts::*},
    suite::Ctx,
};
use anyhow::Result;

crate::axis! {
    pub enum Misuse {
        NullQueue = "null_queue",
        CountWithoutList = "count_without_list",
        ListWithoutCount = "list_without_count",
        NullEvent = "null_event",
        ForeignEvent = "foreign_event",
    }
}

impl Misuse {
    /// Adds this mistake to `command`, and checks the error of `issue`, which is right in everything else.
    #[track_caller]
    pub fn expect_refused(
        self,
        t: &Ctx,
        command: Enqueue,
        issue: impl FnOnce(Enqueue) -> ClResult<()>,
    ) -> Result<()> {
        let context = if self == Self::ForeignEvent { t.foreign_context()? } else { t.context().clone() };
        let event = UserEvent::new(&context)?;
        event.complete()?;
        let (command, code) = match self {
            Self::NullQueue => (command.null_queue(), CL_INVALID_COMMAND_QUEUE),
            Self::CountWithoutList => (command.claim_wait_count(1), CL_INVALID_EVENT_WAIT_LIST),
            Self::ListWithoutCount => {
                (command.after(&[&event]).claim_wait_count(0), CL_INVALID_EVENT_WAIT_LIST)
            }
            Self::NullEvent => (command.after(&[&event]).after_null_event(), CL_INVALID_EVENT_WAIT_LIST),
            Self::ForeignEvent => (command.after(&[&event]), CL_INVALID_CONTEXT),
        };
        t.expect_error(self.name(), issue(command), &[code])
    }

    /// Like [`Self::expect_refused`], and then checks `afterwards`, as [`expect_refusal`] does.
    #[track_caller]
    pub fn expect_harmless(
        self,
        t: &Ctx,
        command: Enqueue,
        issue: impl FnOnce(Enqueue) -> ClResult<()>,
        afterwards: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut was_refused = false;
        t.go_on(
            self.expect_refused(t, command, |command| issue(command).inspect_err(|_| was_refused = true)),
        )?;
        if was_refused { afterwards() } else { Ok(()) }
    }
}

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
