//! The mistakes that any command can be given.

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
        let context = if self == Self::ForeignEvent { t.new_context()? } else { t.context().clone() };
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
}
