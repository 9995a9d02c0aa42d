//! User events that are set to an error, and the commands that this terminates.
//!
//! Once a command is terminated, what calls on its context do is up to the implementation. So only what needs no
//! such call can fail: whether the command ran, and its callback. The rest is Warn, even a call that hangs.

use super::{EVENTUALLY, callback::Registered, calls::Calls, job::Job, mode::Mode, rig::Rig};
use anyhow::ensure;
use harness::{
    cl::{ClResult, error_name},
    kits::{
        command::Command,
        hold::{Held, status_name},
        rendezvous::{bounded, pause},
    },
    prelude::*,
    suite::Test,
};
use std::time::Duration;

/// The time that the driver gets to start on a flush, or to run what it should have terminated.
const PAUSE: Duration = Duration::from_millis(50);
const FAILURE: i32 = CL_OUT_OF_RESOURCES;
const WAIT_FAILED: i32 = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

params! { struct Simple { registered: Registered } }
params! { struct Terminated { command: Command = [Command::Fill, Command::Kernel, Command::Read, Command::Marker] } }
params! { struct Blocked { command: Command = [Command::Read, Command::Write, Command::Map] } }
params! { struct Chained { queue: Mode = [Mode::InOrder, Mode::OutOfOrder] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Simple>(
            "callback_on_error_simple",
            "A user event that is set to an error passes it to its callback.",
        )
        .spec("OpenCL_API#clSetEventCallback")
        .run(callback_of_user_event);
    suite
        .test::<()>(
            "event_user_event_error",
            "A user event keeps the error that it is set to, and a wait reports it.",
        )
        .spec("OpenCL_API#clSetUserEventStatus")
        .also_checks(&["OpenCL_API#clWaitForEvents"])
        .timeout(20)
        .run(|t, ()| keeps_error(t));
    isolated(
        suite,
        "callback_on_error_enqueue_command",
        "A terminated command's callback is given an error.",
    )
    .spec("OpenCL_API#clSetEventCallback")
    .run(callback_of_command);
    isolated(suite, "event_error_terminates", "Commands that depend on a failed user event do not run.")
        .needs(|p: Chained| p.queue.needs())
        .run(terminates);
    isolated(
        suite,
        "event_error_blocking_call",
        "A blocking call with a failed event in its wait list reports that.",
    )
    .of_misuse()
    .run(blocking_call);
}

fn isolated<'s, P: harness::suite::Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
) -> Test<'s, P> {
    suite.test(name, description).spec("OpenCL_API#clSetUserEventStatus").isolated().batch(1).cost(|_| 400)
}

fn callback_of_user_event(t: &Ctx, p: Simple) -> Result<()> {
    let context = t.new_context()?;
    for code in [FAILURE, -1, -12345] {
        let (event, calls) = (UserEvent::new(&context)?, Calls::default());
        if p.registered == Registered::Before {
            calls.register(&event, CL_COMPLETE)?;
        }
        event.set(code)?;
        if p.registered == Registered::After {
            calls.register(&event, CL_COMPLETE)?;
            drop(event);
        }
        calls.wait();
        let entry = &mut calls.entries()[0];
        if !entry.judge(t, is_error)? {
            break;
        }
        let exact = entry.was_given(|status| status == code);
        t.advise(
            "any fitting error code may be passed",
            exact.with_context(|| format!("the user event was set to {code}")),
        )?;
    }
    Ok(())
}

/// What the callback of a failed event must be given. No edition says which error.
fn is_error(status: i32) -> bool {
    status < 0
}

fn keeps_error(t: &Ctx) -> Result<()> {
    let context = t.new_context()?;
    for code in [FAILURE, -1, -12345] {
        let (failed, done) = (UserEvent::new(&context)?, UserEvent::new(&context)?);
        failed.set(code).and(done.complete())?;
        t.expect_answer("the status of a failed user event", failed.status(), code)?;
        for list in [&[&*failed][..], &[&done, &failed], &[&failed, &done]] {
            // The call is valid, so this is no test of misuse.
            let code = Event::wait_all(list).map_or_else(|error| error.code, |()| CL_SUCCESS);
            let (expected, got) = (error_name(WAIT_FAILED), error_name(code));
            let fault = format!("a wait for a failed user event: expected {expected}, got {got}");
            t.go_on(t.expect(code == WAIT_FAILED, fault))?;
        }
        t.go_on(t.expect_error(
            "a second status",
            failed.set_user_status(CL_COMPLETE),
            &[CL_INVALID_OPERATION],
        ))?;
    }
    Ok(())
}

/// Objects of a context with a terminated command are never released, since that might not return.
fn leak<T>(object: T) -> &'static T {
    Box::leak(Box::new(object))
}

struct Doomed {
    queue: &'static Queue,
    gate: &'static UserEvent,
    jobs: Vec<&'static Job>,
}

impl Doomed {
    fn new(t: &Ctx, mode: Mode, commands: &[Command]) -> Result<Self> {
        let rig = Rig::private(t, &[t.device()])?;
        let jobs = commands.iter().map(|&command| rig.job(command).map(leak)).collect::<Result<_>>()?;
        let doomed = Self {
            queue: leak(Queue::new(rig.context(), mode.properties())?),
            gate: leak(rig.gate()?),
            jobs,
        };
        std::mem::forget(rig);
        Ok(doomed)
    }

    /// Enqueues each job after the one before, and the first after the user event.
    fn send(&self) -> ClResult<()> {
        let mut before: &Event = self.gate;
        for job in &self.jobs {
            job.send(self.queue.enqueue().after(&[before]))?;
            before = job.event();
        }
        Ok(())
    }

    /// Sets the user event to an error.
    fn fail(&self) -> Result<()> {
        let (queue, gate) = (self.queue, self.gate);
        // The flush may last until the user event is set.
        bounded(PAUSE, move || queue.flush()).transpose()?;
        Ok(bounded(EVENTUALLY, move || gate.set(FAILURE))
            .context("clSetUserEventStatus did not return")??)
    }

    /// Warns unless further calls describe the termination.
    fn inspect(&self, t: &Ctx) {
        let jobs = self.jobs.clone();
        match bounded(EVENTUALLY, move || jobs.into_iter().try_for_each(is_terminated)) {
            Some(Ok(())) => {}
            Some(Err(error)) => t.warn(format!("after a command was terminated: {error:#}")),
            None => t.warn("after a command was terminated, clWaitForEvents did not return"),
        }
    }
}

fn is_terminated(job: &Job) -> Result<()> {
    let (waited, status) = (job.event().wait(), job.event().status()?);
    ensure!(status < 0, "the status of the {} was {}", job.command(), status_name(status));
    ensure!(waited.is_err(), "clWaitForEvents reported success for the {}", job.command());
    Ok(waited.or_else(|error| if error.code == WAIT_FAILED { Ok(()) } else { Err(error) })?)
}

fn callback_of_command(t: &Ctx, p: Terminated) -> Result<()> {
    let (doomed, calls) = (Doomed::new(t, Mode::InOrder, &[p.command])?, Calls::default());
    doomed.send()?;
    calls.register(doomed.jobs[0].event(), CL_COMPLETE)?;
    doomed.fail()?;
    doomed.inspect(t);
    calls.wait();
    calls.entries()[0].judge(t, is_error).map(drop)
}

fn terminates(t: &Ctx, p: Chained) -> Result<()> {
    let doomed = Doomed::new(t, p.queue, &[Command::Read, Command::Marker, Command::ReadRect])?;
    doomed.send()?;
    doomed.fail()?;
    pause(PAUSE);
    // The targets are host memory, so looking at them makes no call.
    let ran = |index: usize| doomed.jobs[index].shows_effect(doomed.queue);
    t.expect(!ran(0)?, "a terminated read ran: the user event in its wait list had failed")?;
    doomed.inspect(t);
    if ran(0)? || ran(2)? {
        t.warn("after a command was terminated, a read that depends on the failed user event ran");
    }
    Ok(())
}

fn blocking_call(t: &Ctx, p: Blocked) -> Result<()> {
    let Doomed { queue, gate, jobs } = Doomed::new(t, Mode::InOrder, &[p.command])?;
    gate.set(FAILURE)?;
    let result = bounded(EVENTUALLY, move || jobs[0].send(queue.enqueue().blocking(true).after(&[gate])));
    let result =
        result.ok_or_else(|| t.inconclusive("the call, whose command is terminated, did not return"))?;
    t.expect_error("a failed event: in the wait list of a blocking call", result, &[WAIT_FAILED])
}

#[cfg(test)]
mod tests {
    use super::{super::calls::Entry, *};

    #[test]
    fn the_callback_of_a_failed_event_may_be_given_any_error_but_no_success() {
        let passes =
            |status| Entry { statuses: vec![status], ..Entry::default() }.was_given(is_error).is_ok();
        assert_eq!([FAILURE, WAIT_FAILED, CL_COMPLETE].map(passes), [true, true, false]);
    }
}
