//! Calls that make the host wait, and calls that get a queue going.

use super::{
    EVENTUALLY,
    job::Job,
    mode::Mode,
    rig::{self, Rig},
};
use harness::{
    cl::Enqueue,
    device::Version,
    kits::{
        command::{Command, Medium},
        rendezvous::eventually,
    },
    prelude::*,
};

axis! {
    /// What delays the command.
    enum Behind { UserEvent = "user_event", SlowKernel = "slow_kernel" }
}

axis! {
    enum Call { WaitForEvents = "clWaitForEvents", Finish = "clFinish", Blocking = "the blocking call" }
}

axis! {
    enum Flush { Explicit = "flush", BlockingRead = "blocking_read", Wait = "wait" }
}

impl Call {
    fn clause(self) -> &'static str {
        match self {
            Self::WaitForEvents => "OpenCL_API#clWaitForEvents",
            Self::Finish => "OpenCL_API#clFinish",
            Self::Blocking => "OpenCL_API#execution-model-sync",
        }
    }
}

params! { struct P { command: Command = Command::except_frees(), queue: Mode, behind: Behind, event: bool } }
params! { struct Late { call: &'static str = ["wait", "finish"], queue: Mode, behind: Behind } }
params! { struct Flushed { command: Command = Command::except_frees(), queue: Mode, by: Flush } }

pub fn register(suite: &mut Suite) {
    let mut declare = |name: &str, description, call: Call, covers: fn(P) -> bool| {
        rig::test::<P>(suite, name, description)
            .also_checks(&[call.clause()])
            .keep(covers)
            .keep(move |p| p.event || call != Call::WaitForEvents)
            .needs(|p| p.command.needs() & p.queue.needs())
            .also_wimpy(move |p| {
                call == Call::Blocking && p.queue == Mode::InOrder && p.behind == Behind::UserEvent
            })
            .cost(|_| 8)
            .run(move |t, p| returns_when_done(t, p, call, false));
    };
    let description = "clWaitForEvents returns only when every command in its list is complete.";
    declare("event_wait_for_execute", description, Call::WaitForEvents, |p| p.command.is_execution());
    declare("event_wait_for_array", description, Call::WaitForEvents, |p| !p.command.is_execution());
    let description = "clFinish returns only when every command of the queue is complete.";
    declare("event_finish_execute", description, Call::Finish, |p| p.command.is_execution());
    declare("event_finish_array", description, Call::Finish, |p| !p.command.is_execution());
    let description = "A blocking transfer or map returns only when it is complete.";
    declare("queue_blocking_call", description, Call::Blocking, |p| p.command.can_block());

    rig::test::<Late>(suite, "event_wait_after_flush", "A wait or a finish still waits after a flush.")
        .spec("OpenCL_API#_flush_and_finish")
        .needs(|p| p.queue.needs())
        .wimpy_pairs()
        .run(|t, Late { call, queue, behind }| {
            let call = if call == "wait" { Call::WaitForEvents } else { Call::Finish };
            returns_when_done(t, P { command: Command::Kernel, queue, behind, event: true }, call, true)
        });

    rig::test::<Flushed>(
        suite,
        "event_flush",
        "After a flush, explicit or not, a command runs without being waited for.",
    )
    .spec("OpenCL_API#_flush_and_finish")
    // In order, the later command that flushes would wait for the earlier one anyway.
    .also_checks(&["OpenCL_API#clFlush"])
    .keep(|p| {
        p.by == Flush::Explicit || (p.queue == Mode::OutOfOrder && Command::COMMON.contains(&p.command))
    })
    .needs(|p| p.command.needs() & p.queue.needs())
    .run(flush);
}

fn returns_when_done(t: &Ctx, p: P, call: Call, flushed: bool) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, other) = (rig.queue(p.queue)?, rig.queue(Mode::InOrder)?);
    let slow = rig.job(Command::SlowKernel)?;
    let job = Job::new(&rig, p.command, (p.behind == Behind::SlowKernel).then_some(&slow))?;
    let (before, after) = (rig.job(Command::Fill)?, rig.job(Command::Fill)?);
    // The delayed command is never the only one that the call waits for, nor the last.
    let send_and_wait = |on: Enqueue| -> Result<()> {
        job.send(on.with_event(p.event).blocking(call == Call::Blocking))?;
        if flushed {
            queue.flush()?;
        }
        match call {
            Call::WaitForEvents => {
                after.send(other.enqueue())?;
                let mut events = [before.event(), job.event(), after.event()];
                t.rng().shuffle(&mut events);
                Event::wait_all(&events)?;
            }
            Call::Finish => {
                after.send(queue.enqueue())?;
                queue.finish()?;
            }
            Call::Blocking => {}
        }
        Ok(())
    };
    before.send(queue.enqueue())?;
    let waited = if p.behind == Behind::UserEvent {
        let gate = rig.gate()?;
        rig.hold(&[]).briefly().blocks(&gate, || send_and_wait(queue.enqueue().after(&[&gate])))?
    } else {
        slow.send(queue.enqueue())?;
        let needed = [slow.event()];
        send_and_wait(queue.enqueue().after(&needed[..usize::from(p.queue == Mode::OutOfOrder)]))?;
        slow.event().status()? == CL_COMPLETE
    };
    // Before OpenCL 3.0, a blocking write only had to have copied the host's data.
    if call == Call::Blocking && p.command.source() == Medium::Host && t.caps().version < Version(3, 0) {
        queue.finish()?;
    } else {
        t.expect(waited, format_args!("{call} returned early: the {} still had to wait", p.command))?;
    }
    job.verify(&rig)?;
    [&before, &after].iter().filter(|_| call != Call::Blocking).try_for_each(|job| job.verify(&rig))
}

fn flush(t: &Ctx, p: Flushed) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job, later) = (rig.queue(p.queue)?, rig.job(p.command)?, rig.job(Command::Read)?);
    job.send(queue.enqueue())?;
    match p.by {
        Flush::Explicit => queue.flush()?,
        Flush::BlockingRead => later.send(queue.enqueue().blocking(true))?,
        Flush::Wait => later.enqueue(queue.enqueue())?.wait()?,
    }
    if !eventually(EVENTUALLY, || !job.event().status().is_ok_and(|status| status > CL_COMPLETE)) {
        let fault = format!("not flushed: the {} was still CL_QUEUED after {EVENTUALLY:?}", p.command);
        t.go_on(t.expect(job.event().status()? != CL_QUEUED, fault))?;
        t.warn(format!("the {} was submitted, but not complete after {EVENTUALLY:?}", p.command));
    }
    job.event().wait()?;
    job.verify(&rig)
}
