//! Wait lists and user events.

use super::{
    job::Job,
    mode::{Mode, Single},
    rig::{self, Rig},
    status::expect_identity,
};
use harness::{
    kits::{command::Command, hold::Stage},
    prelude::*,
};

axis! {
    /// Where the one incomplete event stands in the wait list.
    enum Position { First = "first", Middle = "middle", Last = "last", Deep = "deep" }
}

params! { struct Listed { command: Command = Command::except_frees(), queue: Mode, position: Position, event: bool } }
params! { struct Stages { queue: Mode, gates: usize = [2, 5] } }

pub fn register(suite: &mut Suite) {
    rig::test::<Listed>(suite, "waitlists", "A command waits for every event in its wait list.")
        .also_checks(&[
            "OpenCL_API#_execution_model",
            "OpenCL_API#_execution_of_kernel_instances",
            "OpenCL_API#clEnqueueTask",
            "OpenCL_API#clEnqueueNativeKernel",
            "OpenCL_API#_host_side_and_device_side_commands",
        ])
        .needs(|p| p.command.needs() & p.queue.needs())
        .wimpy_pairs()
        .run(waits_for_each);
    rig::test::<Single>(suite, "userevents", "A user event holds a command back until it is set.")
        .also_checks(&["OpenCL_API#clCreateUserEvent", "OpenCL_API#clSetUserEventStatus"])
        .needs(Single::needs)
        .run(user_event);
    rig::test::<Stages>(
        suite,
        "event_user_events_in_any_order",
        "A command waits for the last of its user events.",
    )
    .spec("OpenCL_API#clSetUserEventStatus")
    .needs(|p| p.queue.needs())
    .run(last_of_several);
}

fn waits_for_each(t: &Ctx, p: Listed) -> Result<()> {
    let rig = Rig::new(t)?;
    let (len, index) = match p.position {
        Position::First => (3, 0),
        Position::Middle => (3, 1),
        Position::Last => (2, 1),
        // Past any small fixed array.
        Position::Deep => (70, 67),
    };
    let (queue, other) = (rig.queue(p.queue)?, rig.queue(Mode::InOrder)?);
    let producer = rig.job(p.command.producer())?;
    let job = Job::new(&rig, p.command, Some(&producer))?;
    let done = (1..len).map(|_| Ok(rig.spare.enqueue().marker()?.event())).collect::<Result<Vec<_>>>()?;
    rig.spare.finish()?;
    let gate = rig.gate()?;
    producer.send(other.enqueue().after(&[&gate]))?;
    let mut list = Vec::from_iter(&done);
    list.insert(index, producer.event());
    job.send(queue.enqueue().after(&list).with_event(p.event))?;
    // Without an event, the command's progress shows in a marker behind it.
    let marker = rig.job(Command::Marker)?;
    marker.send(queue.enqueue())?;
    rig.hold(&[&other, &queue]).release(&gate, &[&producer, &job, &marker])?;
    queue.finish()?;
    job.verify(&rig)?;
    producer.verify(&rig)
}

fn user_event(t: &Ctx, p: Single) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job, late) = (rig.queue(p.queue)?, rig.job(p.command)?, rig.job(p.command)?);
    let gate = rig.gate()?;
    expect_identity(t, "a user event", &gate, [rig.context().raw() as usize, 0], Some(CL_COMMAND_USER))?;
    t.expect_answer("the status of a new user event", gate.status(), CL_SUBMITTED)?;
    job.send(queue.enqueue().after(&[&gate]))?;
    rig.hold(&[&queue]).release(&gate, &[&job])?;
    t.expect_answer("the status of a set user event", gate.status(), CL_COMPLETE)?;
    gate.wait()?;
    late.send(queue.enqueue().after(&[&gate]))?;
    Event::wait_all(&[job.event(), late.event()])?;
    t.go_on(job.verify(&rig))?;
    late.verify(&rig).named("a command after a set user event")
}

/// Each of the user events is the last to be set once.
fn last_of_several(t: &Ctx, p: Stages) -> Result<()> {
    let rig = Rig::new(t)?;
    let queue = rig.queue(p.queue)?;
    for last in 0..p.gates {
        let job = rig.job(Command::COMMON[last])?;
        let gates = (0..p.gates).map(|_| rig.gate()).collect::<Result<Vec<_>, _>>()?;
        job.send(queue.enqueue().after(&Vec::from_iter(gates.iter().map(|gate| &**gate))))?;
        let mut stages = Vec::from_iter(gates.iter().map(|gate| Stage { gate, held: vec![&job] }));
        stages.rotate_left(last + 1);
        rig.hold(&[&queue]).release_in_turn(&stages, || Ok(()))?;
        job.event().wait()?;
        job.verify(&rig)?;
    }
    Ok(())
}
