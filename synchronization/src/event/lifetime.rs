//! Events and queues that are released while they are still needed.

use super::{
    calls::Calls,
    job::Job,
    mode::{Mode, Single},
    rig::{self, Rig},
};
use harness::{kits::command::Command, prelude::*};

pub fn register(suite: &mut Suite) {
    let description = "A released event still orders the commands that wait for it, and calls its callback.";
    rig::test::<Single>(suite, "event_release_before_done", description)
        .spec("OpenCL_API#clReleaseEvent")
        .needs(Single::needs)
        .run(released_event);
    rig::test::<Single>(
        suite,
        "queue_release_before_done",
        "Commands complete after their queue is released.",
    )
    .spec("OpenCL_API#clReleaseCommandQueue")
    .keep(|p| {
        Command::COMMON.contains(&p.command) && (p.queue != Mode::OutOfOrder || p.command == Command::Kernel)
    })
    .company(|p| if p.queue == Mode::OutOfOrder { Company::Isolated } else { Company::Any })
    .needs(Single::needs)
    .run(released_queue);
    rig::test::<()>(
        suite,
        "queue_release_repeatedly",
        "Queues that are released right after use leave the device working.",
    )
    .spec("OpenCL_API#clReleaseCommandQueue")
    .isolated()
    .timeout(10)
    .cost(|_| 500)
    .run(|t, ()| churn(t));
    rig::test::<()>(suite, "event_retain", "An event lasts as long as any reference to it.")
        .spec("OpenCL_API#clRetainEvent")
        .run(|t, ()| retained(t));
}

fn released_event(t: &Ctx, p: Single) -> Result<()> {
    let (rig, calls) = (Rig::new(t)?, Calls::default());
    let (queue, other, first) = (rig.queue(p.queue)?, rig.queue(p.queue)?, rig.job(p.command)?);
    let (second, gate) = (Job::new(&rig, p.command.consumer(), Some(&first))?, rig.gate()?);
    let event = first.enqueue(queue.enqueue().after(&[&gate]))?.event();
    calls.register(&event, CL_COMPLETE)?;
    second.send(other.enqueue().after(&[&event]))?;
    drop(event);
    // If the event was freed too early, one of these is likely to take its place.
    for _ in 0..8 {
        rig.gate()?.complete()?;
    }
    rig.hold(&[&queue, &other]).release_after(&gate, &[&first, &second], || calls.none_is_early())?;
    second.event().wait()?;
    t.go_on(second.verify(&rig).and_then(|()| first.verify(&rig)))?;
    calls.expect_all(t)
}

fn released_queue(t: &Ctx, p: Single) -> Result<()> {
    let (rig, calls) = (Rig::new(t)?, Calls::default());
    let (queue, slow) = (Queue::new(rig.context(), p.queue.properties())?, rig.job(Command::SlowKernel)?);
    let job = Job::new(&rig, p.command, Some(&slow))?;
    let follower = Job::new(&rig, Command::Read, Some(&job))?;
    slow.send(queue.enqueue())?;
    job.send(queue.enqueue().after(&[slow.event()]))?;
    calls.register(job.event(), CL_COMPLETE)?;
    // The release flushes, so nothing else has to.
    queue.release_now()?;
    if !calls.have_worked(t)? {
        return Ok(());
    }
    follower.send(rig.spare.enqueue().after(&[job.event()]))?;
    Event::wait_all(&[job.event(), follower.event()])?;
    [&follower, &job, &slow].iter().try_for_each(|job| job.verify(&rig))
}

/// The driver's own thread may still be finishing the command when the last references go.
fn churn(t: &Ctx) -> Result<()> {
    let rig = Rig::new(t)?;
    let has_both = Mode::OutOfOrder.needs().unmet(t.caps()).is_none();
    for round in 0..500 {
        let mode = if has_both && round % 4 > 0 { Mode::OutOfOrder } else { Mode::InOrder };
        let (queue, job) = (Queue::new(rig.context(), mode.properties())?, rig.job(Command::Copy)?);
        job.enqueue(queue.enqueue())?.wait()?;
        drop(queue);
        job.verify(&rig)?;
        t.still_alive();
    }
    Ok(())
}

fn retained(t: &Ctx) -> Result<()> {
    let rig = Rig::new(t)?;
    let (job, user) = (rig.job(Command::Copy)?, rig.gate()?);
    let count = || user.info::<u32>(CL_EVENT_REFERENCE_COUNT);
    let (before, reference) = (count()?, user.retain()?);
    let during = count()?;
    drop(reference);
    // The count is for finding leaks, and may include the driver's own references.
    if [during, count()?] != [before.wrapping_add(1), before] {
        t.warn(format!(
            "an idle user event's count went {before}, {during}, {} over a retain and a release",
            count()?
        ));
    }
    user.complete()?;
    let mut event = job.enqueue(rig.spare.enqueue().after(&[&user]))?.event();
    drop(user);
    let kind = event.info::<u32>(CL_EVENT_COMMAND_TYPE)?;
    for _ in 0..8 {
        event = event.retain()?;
        rig.spare.enqueue().marker()?.wait()?;
        t.expect_answer("the status", event.status(), CL_COMPLETE)?;
        t.expect_answer("CL_EVENT_COMMAND_TYPE", event.info(CL_EVENT_COMMAND_TYPE), kind)?;
    }
    job.verify(&rig)
}
