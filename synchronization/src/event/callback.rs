//! Callbacks of events that complete.
//!
//! One that is registered too late to see its status change need only be called before its event is destroyed.
//! So such an event is released before the callback is expected.

use super::{
    calls::Calls,
    job::Job,
    mode::Mode,
    rig::{self, Rig},
};
use anyhow::{anyhow, ensure};
use harness::{
    kits::{
        command::Command,
        hold::{Held, status_name},
    },
    prelude::*,
};
use std::sync::Arc;

const FAILURE: i32 = CL_OUT_OF_RESOURCES;

axis! {
    /// When a callback is registered: before or after its event's status is final.
    pub enum Registered { Before = "before", After = "after" }
}

axis! {
    enum Status { Submitted = "submitted", Running = "running", Complete = "complete" }
}

axis! {
    /// A call that does not block, and so is allowed in a callback.
    enum Inside {
        Profile = "profile", Enqueue = "enqueue", SetUserEvent = "set_user_event", Register = "register",
        EnqueueKernel = "enqueue_kernel", EnqueueRead = "enqueue_read", EnqueueWrite = "enqueue_write",
        /// Enqueues on the queue of the callback's own event, and flushes that.
        EnqueueBehind = "enqueue_behind",
        FailUserEvent = "fail_user_event",
    }
}

impl Inside {
    /// The command that follows the callback, if any does.
    fn sequel(self) -> Command {
        match self {
            Self::EnqueueKernel => Command::Kernel,
            Self::EnqueueRead => Command::Read,
            Self::EnqueueWrite => Command::Write,
            _ => Command::Copy,
        }
    }
}

impl Status {
    fn code(self) -> i32 {
        match self {
            Self::Submitted => CL_SUBMITTED,
            Self::Running => CL_RUNNING,
            Self::Complete => CL_COMPLETE,
        }
    }
}

params! { struct P { command: Command = Command::except_frees(), queue: Mode, status: Status } }
params! { struct Late { command: Command = [Command::Kernel, Command::Read], status: Status } }
params! { struct Many { queue: Mode, commands: usize = [2, 28, 200] } }
params! { struct OfUser { registered: Registered } }
params! { struct Calling { call: Inside, command: Command = Command::COMMON } }

pub fn register(suite: &mut Suite) {
    rig::test::<P>(
        suite,
        "callbacks",
        "A callback is called once, with its status, and not before that is reached.",
    )
    .spec("OpenCL_API#clSetEventCallback")
    .also_checks(&["OpenCL_API#_host_side_and_device_side_commands"])
    .keep(|p| p.queue == Mode::InOrder || Command::COMMON.contains(&p.command))
    .needs(|p| p.command.needs() & p.queue.needs())
    .also_wimpy(|p| {
        p.queue == Mode::InOrder && (p.command == Command::Kernel || p.status == Status::Complete)
    })
    .run(single);
    let description = "A callback that is registered on a complete command is still called.";
    rig::test::<Late>(suite, "event_callback_after_completion", description)
        .spec("OpenCL_API#clSetEventCallback")
        .run(late);
    rig::test::<Many>(
        suite,
        "callbacks_simultaneous",
        "Many callbacks on many commands are each called once.",
    )
    .spec("OpenCL_API#clSetEventCallback")
    .needs(|p| p.queue.needs())
    .cost(|p| 4 + p.commands as u32 / 4)
    .run(simultaneous);
    rig::test::<OfUser>(suite, "event_callback_of_user_event", "Setting a user event calls its callbacks.")
        .spec("OpenCL_API#clSetEventCallback")
        .run(of_user_event);
    rig::test::<Calling>(suite, "event_callback_calls", "A callback may make calls that do not block.")
        .spec("OpenCL_API#clSetEventCallback")
        .also_checks(&["OpenCL_API#callback-functions"])
        .timeout(20)
        .also_wimpy(|p| p.command == Command::Kernel)
        .run(calling);
}

fn single(t: &Ctx, p: P) -> Result<()> {
    let (rig, calls) = (Rig::new(t)?, Calls::default());
    let (queue, job, gate) = (rig.queue(p.queue)?, Arc::new(rig.job(p.command)?), rig.gate()?);
    // The closures are never freed, so they must not keep the job alive.
    let register = || {
        let job_then = Arc::downgrade(&job);
        calls.register_doing(job.event(), p.status.code(), move |event| {
            let status = event.status()?;
            ensure!(status <= p.status.code(), "early callback: the event was only {}", status_name(status));
            let done = job_then.upgrade().filter(|_| p.status == Status::Complete);
            done.map_or(Ok(()), |job| job.check_host_data())
        })
    };
    job.send(queue.enqueue().after(&[&gate]))?;
    register().and_then(|()| register())?;
    rig.hold(&[&queue]).release_after(&gate, &[&*job], || calls.none_is_early())?;
    job.event().wait()?;
    let have_worked = calls.have_worked(t)?;
    t.go_on(job.verify(&rig))?;
    // A second call would have come by now.
    queue.finish()?;
    if have_worked { calls.expect_all(t) } else { Ok(()) }
}

fn late(t: &Ctx, p: Late) -> Result<()> {
    let (rig, calls) = (Rig::new(t)?, Calls::default());
    let (queue, job) = (rig.queue(Mode::Profiled)?, rig.job(p.command)?);
    job.send(queue.enqueue())?;
    job.event().wait()?;
    calls.register(job.event(), p.status.code())?;
    calls.register_doing(job.event(), p.status.code(), profile)?;
    t.go_on(job.verify(&rig))?;
    drop((job, queue));
    calls.expect_all(t)
}

fn profile(event: &Event) -> Result<()> {
    let (start, end) = (event.time(CL_PROFILING_COMMAND_START)?, event.time(CL_PROFILING_COMMAND_END)?);
    let verdict =
        if start <= end { Ok(()) } else { Err(anyhow!("times out of order: the end is before the start")) };
    verdict.impact(Impact::Query)
}

fn simultaneous(t: &Ctx, p: Many) -> Result<()> {
    let (rig, calls) = (Rig::new(t)?, Calls::default());
    let queue = rig.queue(p.queue)?;
    let commands = [Command::Kernel, Command::Read, Command::Write, Command::Copy, Command::Marker];
    let jobs = commands.iter().cycle().take(p.commands).map(|&command| rig.job(command));
    let (jobs, gate) = (jobs.collect::<Result<Vec<_>>>()?, rig.gate()?);
    for job in &jobs {
        job.send(queue.enqueue().after(&[&gate]))?;
        Status::ALL.iter().try_for_each(|status| calls.register(job.event(), status.code()))?;
    }
    rig.hold(&[&queue]).release_after(&gate, &Vec::from_iter(&jobs), || calls.none_is_early())?;
    // These race with the commands' completion.
    jobs.iter().try_for_each(|job| calls.register(job.event(), CL_COMPLETE))?;
    queue.finish()?;
    jobs.iter().try_for_each(|job| t.go_on(job.verify(&rig)))?;
    drop((jobs, queue));
    calls.expect_all(t)
}

fn of_user_event(t: &Ctx, p: OfUser) -> Result<()> {
    let (rig, calls) = (Rig::new(t)?, Calls::default());
    let gate = rig.gate()?;
    let register =
        |when| (0..3).filter(|_| p.registered == when).try_for_each(|_| calls.register(&gate, CL_COMPLETE));
    register(Registered::Before)?;
    rig.hold(&[]).release_after::<Job>(&gate, &[], || calls.none_is_early())?;
    register(Registered::After)?;
    drop(gate);
    calls.expect_all(t)
}

/// What a callback works with.
struct Sequel {
    queue: Arc<Queue>,
    job: Job,
    gate: UserEvent,
    calls: Calls,
}

impl Sequel {
    fn make(&self, call: Inside, event: &Event) -> Result<()> {
        match call {
            Inside::Profile => profile(event)?,
            Inside::Enqueue
            | Inside::EnqueueKernel
            | Inside::EnqueueRead
            | Inside::EnqueueWrite
            | Inside::EnqueueBehind => {
                self.job.send(self.queue.enqueue().after(&[event])).and(self.queue.flush())?;
            }
            Inside::FailUserEvent => self.gate.set(FAILURE)?,
            Inside::SetUserEvent => self.gate.complete()?,
            Inside::Register => self.calls.register(event, CL_COMPLETE)?,
        }
        Ok(())
    }
}

fn calling(t: &Ctx, p: Calling) -> Result<()> {
    let (rig, calls, inner) = (Rig::new(t)?, Calls::default(), Calls::default());
    let (queue, job, next) = (rig.queue(Mode::Profiled)?, rig.job(p.command)?, rig.job(p.call.sequel())?);
    // The event that fails has a context of its own, and no command waits for it.
    let apart = (p.call == Inside::FailUserEvent).then(|| t.new_context()).transpose()?;
    let sequel = Arc::new(Sequel {
        queue: if p.call == Inside::EnqueueBehind { queue.clone() } else { rig.queue(Mode::InOrder)? },
        job: next,
        gate: UserEvent::new(apart.as_ref().unwrap_or(rig.context()))?,
        calls: inner.clone(),
    });
    let (gate, sequel_then) = (rig.gate()?, Arc::downgrade(&sequel));
    if p.call == Inside::SetUserEvent {
        sequel.job.send(sequel.queue.enqueue().after(&[&sequel.gate]))?;
    }
    job.send(queue.enqueue().after(&[&gate]))?;
    calls.register_doing(job.event(), CL_COMPLETE, move |event| {
        sequel_then.upgrade().map_or(Ok(()), |sequel| sequel.make(p.call, event))
    })?;
    gate.complete()?;
    job.event().wait()?;
    if !calls.have_worked(t)? {
        return Ok(());
    }
    if p.call == Inside::FailUserEvent {
        let status = sequel.gate.status()?;
        let fault = format!("the user event that the callback failed: its status is {}", status_name(status));
        t.go_on(t.expect(status == FAILURE, fault))?;
    }
    if let Some(event) = sequel.job.try_event() {
        event.wait()?;
        t.go_on(sequel.job.verify(&rig))?;
    }
    t.go_on(job.verify(&rig))?;
    drop((sequel, gate, job, queue));
    inner.expect_all(t)
}
