//! The ways to enqueue a command and to learn that it has ended.

use harness::{
    cl::{ClResult, Enqueue, Enqueued},
    kits::hold::Hold,
    prelude::*,
};

axis! {
    pub enum Call {
        /// Not blocking, and with no event: `clFinish` ends it.
        Finish = "finish",
        Event = "event",
        /// Held behind a user event.
        Gated = "gated",
        Blocking = "blocking",
        BlockingEvent = "blocking_event",
    }
}

impl Call {
    /// For commands that cannot block.
    pub const QUEUED: [Self; 3] = [Self::Finish, Self::Event, Self::Gated];

    /// How a message says that a command was made in this way.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Finish => "ended by clFinish",
            Self::Event => "ended by a wait for its event",
            Self::Gated => "behind a user event",
            Self::Blocking => "blocking",
            Self::BlockingEvent => "blocking, with an event",
        }
    }

    /// Makes a command and waits for it, in no other way than this call's own.
    pub fn make(
        self,
        t: &Ctx,
        command: impl for<'q> FnOnce(Enqueue<'q>) -> ClResult<Enqueued<'q>>,
    ) -> Result<()> {
        self.make_with(t, |enqueue| Ok(((), command(enqueue)?)))
    }

    /// Like [`Self::make`], for a command that returns something.
    pub fn make_with<R>(
        self,
        t: &Ctx,
        command: impl for<'q> FnOnce(Enqueue<'q>) -> ClResult<(R, Enqueued<'q>)>,
    ) -> Result<R> {
        let blocking = matches!(self, Self::Blocking | Self::BlockingEvent);
        let gate = (self == Self::Gated).then(|| UserEvent::new(t.context())).transpose()?;
        let enqueue = t.queue().enqueue().blocking(blocking).after(&Vec::from_iter(gate.as_deref()));
        let (result, enqueued) = command(enqueue.with_event(!matches!(self, Self::Finish | Self::Blocking)))?;
        if let (Some(gate), Some(event)) = (&gate, enqueued.try_event()) {
            Hold::new(t, &[t.queue()]).briefly().release(gate, &[event])?;
        }
        if !blocking {
            enqueued.wait()?;
        }
        Ok(result)
    }
}
