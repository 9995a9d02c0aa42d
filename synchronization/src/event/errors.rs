//! Bad arguments to the calls on events, and bad wait lists of every command.

use super::{
    mode::Mode,
    rig::{self, Rig},
};
use harness::{
    kits::{command::Command, hold::Held, misuse::Misuse},
    prelude::*,
};

axis! {
    enum BadList {
        /// A count, and NULL as the list.
        NullList = "null_list",
        /// A list, and 0 as the count.
        ZeroCount = "zero_count",
        NullEvent = "null_event",
        OtherContext = "other_context",
    }
}

axis! {
    enum BadCall {
        WaitForNothing = "wait_for_nothing",
        WaitAcrossContexts = "wait_across_contexts",
        SetTwice = "set_twice",
        SetIncomplete = "set_incomplete",
        SetCommand = "set_command",
        CallbackStatus = "callback_status",
        InfoName = "info_name",
        InfoSize = "info_size",
        ProfilingName = "profiling_name",
    }
}

params! { struct Listed { command: Command = Command::except_frees(), list: BadList } }
params! { struct Called { call: BadCall } }

impl Listed {
    /// OpenCL 1.2 forbids another context's event in a marker's or barrier's list, but lists no error for it.
    fn needs(self) -> Need {
        let is_new =
            self.list == BadList::OtherContext && matches!(self.command, Command::Marker | Command::Barrier);
        self.command.needs() & Need::opencl(2, 0).condition().when(is_new)
    }
}

pub fn register(suite: &mut Suite) {
    rig::test::<Listed>(
        suite,
        "event_bad_wait_list",
        "Every command refuses a bad wait list, and then does not run.",
    )
    .needs(Listed::needs)
    .also_wimpy(|p| p.list != BadList::OtherContext || Command::COMMON.contains(&p.command))
    .cost(|_| 2)
    .of_misuse()
    .run(bad_list);
    rig::test::<Called>(suite, "event_bad_arguments", "The calls on events refuse bad arguments.")
        .also_checks(&[
            "OpenCL_API#clWaitForEvents",
            "OpenCL_API#clSetUserEventStatus",
            "OpenCL_API#clSetEventCallback",
            "OpenCL_API#clGetEventInfo",
            "OpenCL_API#clGetEventProfilingInfo",
        ])
        .of_misuse()
        .run(bad_call);
}

fn bad_list(t: &Ctx, p: Listed) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job) = (rig.queue(Mode::InOrder)?, rig.job(p.command)?);
    let own = rig.gate()?;
    own.complete()?;
    let (misuse, command) = match p.list {
        BadList::NullList => (Misuse::CountWithoutList, queue.enqueue()),
        BadList::ZeroCount => (Misuse::ListWithoutCount, queue.enqueue()),
        BadList::NullEvent => (Misuse::NullEvent, queue.enqueue()),
        // The stranger comes second, in case a driver looks only at the first.
        BadList::OtherContext => (Misuse::ForeignEvent, queue.enqueue().after(&[&own])),
    };
    misuse.expect_harmless(
        t,
        command,
        |bad| job.enqueue(bad).map(drop),
        || {
            queue.finish()?;
            t.expect(!job.shows_effect(&rig.spare)?, "the refused command ran")
        },
    )
}

fn bad_call(t: &Ctx, p: Called) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job, user) = (rig.queue(Mode::Profiled)?, rig.job(Command::Copy)?, rig.gate()?);
    job.send(queue.enqueue())?;
    queue.finish()?;
    let event = job.event();
    let invalid = |what: &str, result| t.go_on(t.expect_error(what, result, &[CL_INVALID_VALUE]));
    match p.call {
        BadCall::WaitForNothing => invalid("a wait for no events", Event::wait_all(&[])),
        BadCall::WaitAcrossContexts => {
            let stranger = UserEvent::new(&t.foreign_context()?)?;
            stranger.complete()?;
            let result = Event::wait_all(&[event, &stranger]);
            t.expect_error("a wait for events of two contexts", result, &[CL_INVALID_CONTEXT])
        }
        BadCall::SetTwice => {
            user.complete()?;
            for status in [CL_COMPLETE, -1] {
                t.go_on(t.expect_error(
                    "a second status",
                    user.set_user_status(status),
                    &[CL_INVALID_OPERATION],
                ))?;
            }
            t.expect_eq("the status", user.status()?, CL_COMPLETE)
        }
        BadCall::SetIncomplete => {
            for status in [CL_RUNNING, CL_SUBMITTED, CL_QUEUED, 77] {
                let result = user.set_user_status(status);
                let is_accepted = result.is_ok();
                invalid(&format!("an incomplete status: {status}"), result)?;
                if is_accepted {
                    return Ok(());
                }
            }
            t.expect_eq("the status", user.status()?, CL_SUBMITTED)
        }
        BadCall::SetCommand => {
            // The event is also complete already, which has an error of its own.
            let codes = [CL_INVALID_EVENT, CL_INVALID_OPERATION];
            t.expect_error("setting the event of a command", event.set_user_status(CL_COMPLETE), &codes)
        }
        BadCall::CallbackStatus => [CL_QUEUED, -1, 77].into_iter().try_for_each(|status| {
            invalid(&format!("a callback for a bad status: {status}"), event.on(status, |_, _| {}))
        }),
        BadCall::InfoName => invalid("an unknown query", event.info::<u64>(CL_DEVICE_TYPE).map(drop)),
        BadCall::InfoSize => [
            CL_EVENT_COMMAND_QUEUE,
            CL_EVENT_CONTEXT,
            CL_EVENT_COMMAND_TYPE,
            CL_EVENT_COMMAND_EXECUTION_STATUS,
        ]
        .into_iter()
        .try_for_each(|name| {
            invalid("three bytes for an answer", event.info_into(name, &mut [0; 8][..3]).map(drop))
        }),
        BadCall::ProfilingName => invalid("an unknown time", event.time(CL_DEVICE_TYPE).map(drop)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::device::{Caps, Version};

    #[test]
    fn a_1_2_marker_is_not_given_the_event_of_another_context() {
        let runs = |version, list| {
            Listed { command: Command::Marker, list }
                .needs()
                .unmet(&Caps { version, ..Caps::default() })
                .is_none()
        };
        assert!(!runs(Version(1, 2), BadList::OtherContext));
        assert!(runs(Version(1, 2), BadList::NullEvent) && runs(Version(2, 0), BadList::OtherContext));
    }
}
