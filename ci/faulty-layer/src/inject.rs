//! The recurring ways to spoil an API call. Each records when it fires.

use crate::fault::Fault;
use crate::ffi::{Call, Command, Handle, Out, Query, Waits, calls::*, cl::*};
use crate::fired::fires;
use crate::lookup::text;

/// A closure that any thread of the application may run.
pub trait Shared: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Shared for T {}

impl Fault {
    /// Calls that satisfy `when` get the result of `instead`.
    pub(crate) fn replace<C: Call>(
        self,
        when: impl Fn(&C) -> bool + Shared,
        instead: impl Fn(C) -> C::Output + Shared,
    ) -> Self {
        self.hook(move |call: C| if fires(when(&call)) { instead(call) } else { call.forward() })
    }

    /// Calls that satisfy `when` reach the driver with other arguments.
    pub(crate) fn alter<C: Call>(
        self,
        when: impl Fn(&C) -> bool + Shared,
        change: impl Fn(&mut C) + Shared,
    ) -> Self {
        self.replace(when, move |mut call| {
            change(&mut call);
            call.forward()
        })
    }

    /// Legal calls that satisfy `when` fail with `code`.
    pub(crate) fn refuse<C: Call<Output = i32>>(self, code: i32, when: impl Fn(&C) -> bool + Shared) -> Self {
        self.replace(when, move |_| code)
    }

    /// Legal calls that satisfy `when` make no object, and write `code` to `place`.
    pub(crate) fn withhold<C: Call<Output = Handle>>(
        self,
        code: i32,
        place: fn(&C) -> Out<i32>,
        when: impl Fn(&C) -> bool + Shared,
    ) -> Self {
        self.replace(when, move |call| {
            place(&call).set(code);
            0
        })
    }

    /// Calls that satisfy `when` never return.
    pub(crate) fn hang<C: Call>(self, when: impl Fn(&C) -> bool + Shared) -> Self {
        self.replace(when, |_| {
            loop {
                std::thread::park();
            }
        })
    }

    /// Calls that satisfy `when` end the process.
    pub(crate) fn crash<C: Call>(self, when: impl Fn(&C) -> bool + Shared) -> Self {
        self.replace(when, |_| std::process::abort())
    }

    /// Calls that satisfy `when` and return `right` return `wrong` instead.
    pub(crate) fn recode<C: Call<Output = i32>>(
        self,
        right: i32,
        wrong: i32,
        when: impl Fn(&C) -> bool + Shared,
    ) -> Self {
        self.hook(move |call: C| {
            let code = call.forward();
            if fires(code == right && when(&call)) { wrong } else { code }
        })
    }

    /// Commands that satisfy `when` and fail with `code` succeed, with a usable event, and do nothing.
    pub(crate) fn accept<C: Command<Output = i32>>(
        self,
        code: i32,
        when: impl Fn(&C) -> bool + Shared,
    ) -> Self {
        self.hook(move |call: C| match call.forward() {
            got if fires(got == code && when(&call)) => call.skip(),
            got => got,
        })
    }

    /// Commands do not wait for the events that `ignored` picks by position and handle. Only
    /// pending events of the right context are dropped, so that every error is still reported.
    pub(crate) fn ignore_events<C: Command>(
        self,
        ignored: impl Fn(&C, usize, Handle) -> bool + Shared,
    ) -> Self {
        self.hook(move |mut call: C| {
            let mut kept = call.waits().events();
            let listed = kept.len();
            let mut positions = 0..;
            kept.retain(|&event| {
                let position = positions.next().unwrap_or_default();
                !(holds_back(event, call.queue()) && ignored(&call, position, event))
            });
            if fires(kept.len() < listed) {
                call.set_waits(Waits::of(kept));
            }
            call.forward()
        })
    }

    pub(crate) fn ignore_wait_list<C: Command>(self) -> Self {
        self.ignore_events(|_: &C, _, _| true)
    }

    /// A blocking command returns at once if an event of its wait list is pending.
    pub(crate) fn return_early<C: Command>(self, blocking: fn(&mut C) -> &mut u32) -> Self {
        self.hook(move |mut call: C| {
            let held = call.waits().events().iter().any(|&event| holds_back(event, call.queue()));
            if fires(held && *blocking(&mut call) != CL_FALSE) {
                *blocking(&mut call) = CL_FALSE;
            }
            call.forward()
        })
    }

    /// The query `name` answers what `wrong` makes of the right value.
    pub(crate) fn misreport<Q: Query, T: Copy + PartialEq>(
        self,
        name: u32,
        wrong: impl Fn(&Q, T) -> T + Shared,
    ) -> Self {
        self.hook(move |query: Q| {
            let code = query.forward();
            if code == CL_SUCCESS
                && query.name() == name
                && let Some(right) = query.reply().get::<T>()
            {
                let wrong = wrong(&query, right);
                if fires(wrong != right) {
                    query.reply().set(wrong);
                }
            }
            code
        })
    }

    /// The query `name`, whose answer has any length, answers what `wrong` gives for the right bytes.
    pub(crate) fn rewrite<Q: Query>(
        self,
        name: u32,
        wrong: impl Fn(&Q, &[u8]) -> Option<Vec<u8>> + Shared,
    ) -> Self {
        self.hook(move |query: Q| {
            if query.name() == name
                && let Some(right) = query.bytes()
                && let Some(wrong) = wrong(&query, &right)
                && fires(wrong != right)
            {
                return query.reply().give(&wrong);
            }
            query.forward()
        })
    }

    /// Like [`Self::rewrite`], for a string.
    pub(crate) fn reword<Q: Query>(self, name: u32, wrong: fn(&str) -> Option<String>) -> Self {
        self.rewrite(name, move |_: &Q, right| Some((wrong(&text(right))? + "\0").into_bytes()))
    }

    /// Events of commands of type `right` claim the type `wrong`.
    pub(crate) fn mislabel(self, right: u32, wrong: u32) -> Self {
        self.misreport(
            CL_EVENT_COMMAND_TYPE,
            move |_: &EventInfo, kind| if kind == right { wrong } else { kind },
        )
    }
}

pub fn status(event: Handle) -> Option<i32> {
    EventInfo::ask(event, CL_EVENT_COMMAND_EXECUTION_STATUS)
}

pub fn is_pending(event: Handle) -> bool {
    status(event).is_some_and(|status| status > CL_COMPLETE)
}

pub fn is_user_event(event: Handle) -> bool {
    EventInfo::ask(event, CL_EVENT_COMMAND_TYPE) == Some(CL_COMMAND_USER)
}

/// Whether `event` would delay a command of `queue`.
fn holds_back(event: Handle, queue: Handle) -> bool {
    is_pending(event)
        && EventInfo::ask::<Handle>(event, CL_EVENT_CONTEXT) == QueueInfo::ask(queue, CL_QUEUE_CONTEXT)
}

pub fn is_out_of_order(queue: Handle) -> bool {
    QueueInfo::ask(queue, CL_QUEUE_PROPERTIES)
        .is_some_and(|set| has(set, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
}

pub fn is_sub_buffer(memory: Handle) -> bool {
    MemInfo::ask::<Handle>(memory, CL_MEM_ASSOCIATED_MEMOBJECT).is_some_and(|parent| parent != 0)
}

/// Whether every bit of `wanted` is among `flags`.
pub fn has(flags: u64, wanted: u64) -> bool {
    flags & wanted == wanted
}

/// Whether `value` is not a multiple of `unit`.
pub fn ragged(value: usize, unit: usize) -> bool {
    !value.is_multiple_of(unit)
}
