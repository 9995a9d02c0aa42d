//! Bad arguments to the calls on events, and bad wait lists of every command.

use super::{
    command::{Command, Mode},
    rig::{self, Rig},
};
use harness::{cl::Context, prelude::*};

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
    enum Misuse {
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

params! { struct Listed { command: Command, list: BadList } }
params! { struct Misused { call: Misuse } }

pub fn register(suite: &mut Suite) {
    rig::test::<Listed>(
        suite,
        "event_bad_wait_list",
        "Every command refuses a bad wait list, and then does not run.",
    )
    .needs(|p| p.command.needs())
    .also_wimpy(|p| p.list != BadList::OtherContext || Command::COMMON.contains(&p.command))
    .cost(|_| 2)
    .run(bad_list);
    rig::test::<Misused>(suite, "event_bad_arguments", "The calls on events refuse bad arguments.")
        .also_checks(&[
            "OpenCL_API#clWaitForEvents",
            "OpenCL_API#clSetUserEventStatus",
            "OpenCL_API#clSetEventCallback",
            "OpenCL_API#clGetEventInfo",
            "OpenCL_API#clGetEventProfilingInfo",
        ])
        .run(misuse);
}

/// A complete event of another context.
fn stranger(t: &Ctx) -> Result<UserEvent> {
    let event = UserEvent::new(&Context::new(&[t.device()])?)?;
    event.complete()?;
    Ok(event)
}

fn bad_list(t: &Ctx, p: Listed) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job) = (rig.queue(Mode::InOrder)?, rig.job(p.command)?);
    let (own, foreign) = (rig.gate()?, (p.list == BadList::OtherContext).then(|| stranger(t)).transpose()?);
    own.complete()?;
    let listed = queue.enqueue().after(&[&own]);
    let (bad, code) = match (p.list, &foreign) {
        (_, Some(foreign)) => (listed.after(&[foreign]), CL_INVALID_CONTEXT),
        (BadList::NullList, _) => (queue.enqueue().claim_wait_count(1), CL_INVALID_EVENT_WAIT_LIST),
        (BadList::ZeroCount, _) => (listed.claim_wait_count(0), CL_INVALID_EVENT_WAIT_LIST),
        _ => (listed.after_null_event(), CL_INVALID_EVENT_WAIT_LIST),
    };
    t.expect_error(&format!("a {} with the wait list {}", p.command, p.list), job.enqueue(bad), &[code])?;
    queue.finish()?;
    t.expect(!job.shows_effect(&rig.spare)?, "the command was refused, but ran")
}

fn misuse(t: &Ctx, p: Misused) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job, user) = (rig.queue(Mode::Profiled)?, rig.job(Command::Copy)?, rig.gate()?);
    job.send(queue.enqueue())?;
    queue.finish()?;
    let event = job.event();
    let invalid = |what: &str, result| t.expect_error(what, result, &[CL_INVALID_VALUE]);
    match p.call {
        Misuse::WaitForNothing => invalid("a wait for no events", Event::wait_all(&[])),
        Misuse::WaitAcrossContexts => {
            let result = Event::wait_all(&[event, &*stranger(t)?]);
            t.expect_error("a wait for events of two contexts", result, &[CL_INVALID_CONTEXT])
        }
        Misuse::SetTwice => {
            user.complete()?;
            for status in [CL_COMPLETE, -1] {
                t.expect_error("a second status", user.set_user_status(status), &[CL_INVALID_OPERATION])?;
            }
            t.expect_eq("the status", user.status()?, CL_COMPLETE)
        }
        Misuse::SetIncomplete => {
            for status in [CL_RUNNING, CL_SUBMITTED, CL_QUEUED, 77] {
                invalid(&format!("the status {status}"), user.set_user_status(status))?;
            }
            t.expect_eq("the status", user.status()?, CL_SUBMITTED)
        }
        Misuse::SetCommand => {
            // The event is also complete already, which has an error of its own.
            let codes = [CL_INVALID_EVENT, CL_INVALID_OPERATION];
            t.expect_error("setting a command's event", event.set_user_status(CL_COMPLETE), &codes)
        }
        Misuse::CallbackStatus => [CL_QUEUED, -1, 77].into_iter().try_for_each(|status| {
            invalid(&format!("a callback for status {status}"), event.on(status, |_, _| {}))
        }),
        Misuse::InfoName => invalid("an unknown query", event.info::<u64>(CL_DEVICE_TYPE).map(drop)),
        Misuse::InfoSize => [
            CL_EVENT_COMMAND_QUEUE,
            CL_EVENT_CONTEXT,
            CL_EVENT_COMMAND_TYPE,
            CL_EVENT_COMMAND_EXECUTION_STATUS,
        ]
        .into_iter()
        .try_for_each(|name| {
            invalid("three bytes for an answer", event.info_into(name, &mut [0; 8][..3]).map(drop))
        }),
        Misuse::ProfilingName => invalid("an unknown time", event.time(CL_DEVICE_TYPE).map(drop)),
    }
}
