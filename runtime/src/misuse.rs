//! The mistakes that any command can be given.

use harness::{
    cl::{ClResult, Context, Enqueue},
    prelude::*,
};

axis! {
    pub enum Misuse {
        NullQueue = "null_queue", CountWithoutList = "count_without_list", ListWithoutCount = "list_without_count",
        NullEvent = "null_event", ForeignEvent = "foreign_event",
    }
}

impl Misuse {
    /// `command` is right in everything else.
    pub fn expect_refused(self, t: &Ctx, command: impl FnOnce(Enqueue) -> ClResult<()>) -> Result<()> {
        let context =
            if self == Self::ForeignEvent { Context::new(&[t.device()])? } else { t.context().clone() };
        let event = UserEvent::new(&context)?;
        event.complete()?;
        let enqueue = t.queue().enqueue();
        let (enqueue, code) = match self {
            Self::NullQueue => (enqueue.null_queue(), CL_INVALID_COMMAND_QUEUE),
            Self::CountWithoutList => (enqueue.claim_wait_count(1), CL_INVALID_EVENT_WAIT_LIST),
            Self::ListWithoutCount => {
                (enqueue.after(&[&event]).claim_wait_count(0), CL_INVALID_EVENT_WAIT_LIST)
            }
            Self::NullEvent => (enqueue.after(&[&event]).after_null_event(), CL_INVALID_EVENT_WAIT_LIST),
            Self::ForeignEvent => (enqueue.after(&[&event]), CL_INVALID_CONTEXT),
        };
        t.expect_error(self.name(), command(enqueue), &[code])
    }
}
