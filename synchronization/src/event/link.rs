//! Two commands, and each of the ways to make the second wait for the first.

use super::{
    job::Job,
    mode::Mode,
    rig::{self, Rig},
};
use harness::{
    cl::SubDevice,
    kits::{command::Command, hold::Held},
    prelude::*,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    /// Nothing but an in-order queue.
    QueueOrder,
    WaitList,
    /// The second waits for a marker that follows the first in its queue.
    Marker,
    /// The second waits for a marker that has the first in its wait list.
    MarkerWithList,
    Barrier,
    BarrierWithList,
}

impl Link {
    /// The clauses of the calls that make the link.
    fn calls(self, legacy: bool) -> &'static [&'static str] {
        match (self, legacy) {
            (Self::QueueOrder | Self::WaitList, _) => &[],
            (Self::Marker, true) => &["OpenCL_API#clEnqueueMarker"],
            (Self::Barrier, true) => &["OpenCL_API#clEnqueueBarrier"],
            (Self::BarrierWithList, true) => &["OpenCL_API#clEnqueueWaitForEvents"],
            (Self::Marker | Self::MarkerWithList, _) => &["OpenCL_API#clEnqueueMarkerWithWaitList"],
            (Self::Barrier | Self::BarrierWithList, _) => &["OpenCL_API#clEnqueueBarrierWithWaitList"],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Queues {
    One,
    Two,
    OnTwoDevices,
}

#[derive(Clone, Copy)]
struct Plan {
    commands: [Command; 2],
    link: Link,
    /// The link is made with the call of OpenCL 1.0.
    legacy: bool,
    queues: Queues,
    mode: Mode,
    /// Whether commands ask for events that the link does not need.
    events: bool,
    /// The second command also has a complete event in its wait list, which must not replace the link.
    list: bool,
}

axis! {
    /// Which of the two commands the case names; the other is chosen to share its data.
    enum Role { First = "first", Second = "second" }
}

axis! {
    enum Api { Current = "current", Legacy = "legacy" }
}

impl Role {
    fn pair(self, command: Command) -> [Command; 2] {
        match self {
            Self::First => [command, command.consumer()],
            Self::Second => [command.producer(), command],
        }
    }
}

params! { struct Unordered { command: Command = Command::except_frees(), role: Role, api: Api } }
params! { struct Linked { command: Command = Command::except_frees(), role: Role, queue: Mode, list: bool } }
params! { struct Pair { first: Command = Command::except_frees(), second: Command = Command::except_frees(), event: bool, list: bool } }

pub fn register(suite: &mut Suite) {
    register_out_of_order(suite);
    for (name, link, description) in [
        ("marker", Link::Marker, "A marker completes only after all earlier commands of its queue."),
        ("marker_with_event_list", Link::MarkerWithList, "A marker completes only after its wait list."),
        (
            "barrier_with_event_list",
            Link::BarrierWithList,
            "Commands after a barrier wait for its wait list.",
        ),
    ] {
        rig::test::<Linked>(suite, &format!("event_enqueue_{name}"), description)
            .spec("OpenCL_API#markers-barriers-waiting-for-events")
            .also_checks(link.calls(link == Link::Marker))
            .keep(move |p| if p.role == Role::First { !p.list } else { link == Link::BarrierWithList })
            .also_wimpy(|p| p.list && p.queue == Mode::OutOfOrder)
            .needs(|p| p.command.needs() & p.queue.needs())
            .run(move |t, p| {
                let (commands, legacy) = (p.role.pair(p.command), link == Link::Marker);
                run(
                    t,
                    Plan {
                        commands,
                        link,
                        legacy,
                        queues: Queues::Two,
                        mode: p.queue,
                        events: true,
                        list: p.list,
                    },
                )
            });
    }
    rig::test::<Pair>(
        suite,
        "queue_in_order",
        "In an in-order queue, every kind of command waits for every kind.",
    )
    .spec("OpenCL_API#_out_of_order_execution_of_kernels_and_memory_object_commands")
    .also_checks(&[
        "OpenCL_API#_execution_model",
        "OpenCL_API#_execution_of_kernel_instances",
        "OpenCL_API#_categories_of_kernels",
        "OpenCL_API#clEnqueueTask",
        "OpenCL_API#clEnqueueNativeKernel",
        "OpenCL_API#_host_side_and_device_side_commands",
    ])
    .needs(|p| p.first.needs() & p.second.needs())
    .keep(|p| (p.event && !p.list) || [p.first, p.second].contains(&Command::Kernel))
    .also_wimpy(|p| [p.first, p.second].contains(&Command::Kernel) && p.event != p.list)
    .run(|t, p| in_order(t, p, Mode::InOrder));
    rig::test::<Pair>(suite, "queue_in_order_profiled", "Profiling leaves a queue in order.")
        .spec("OpenCL_API#queue-properties-table")
        .keep(|p| [p.first, p.second].iter().all(|command| Command::COMMON.contains(command)) && !p.list)
        .needs(|p| p.first.needs() & p.second.needs())
        .run(|t, p| in_order(t, p, Mode::Profiled));
}

fn in_order(t: &Ctx, p: Pair, mode: Mode) -> Result<()> {
    let (commands, link) = ([p.first, p.second], Link::QueueOrder);
    run(t, Plan { commands, link, legacy: false, queues: Queues::One, mode, events: p.event, list: p.list })
}

fn register_out_of_order(suite: &mut Suite) {
    let links = [
        ("waitlist", Link::WaitList, "a wait list"),
        ("enqueue_wait_for_events", Link::BarrierWithList, "a barrier with a wait list"),
        ("enqueue_marker", Link::Marker, "a marker"),
        ("enqueue_barrier", Link::Barrier, "a barrier"),
    ];
    let layouts = [
        ("single_queue", Queues::One, "an out-of-order queue"),
        ("multi_queue", Queues::Two, "two out-of-order queues"),
        ("multi_queue_multi_device", Queues::OnTwoDevices, "out-of-order queues on two sub-devices"),
    ];
    for (link_name, link, means) in links {
        for (name, queues, place) in &layouts[..if link == Link::Barrier { 1 } else { 3 }] {
            let (name, queues) = (format!("out_of_order_event_{link_name}_{name}"), *queues);
            let is_thorough = queues == Queues::One && matches!(link, Link::WaitList | Link::Barrier);
            rig::test::<Unordered>(suite, &name, &format!("In {place}, {means} orders two commands."))
                .spec("OpenCL_API#_out_of_order_execution_of_kernels_and_memory_object_commands")
                .also_checks(&[link.calls(false), link.calls(true)].concat())
                .keep(move |p| p.api == Api::Current || link != Link::WaitList)
                .keep(move |p| match queues {
                    // Each of these cases starts a process.
                    Queues::OnTwoDevices => p.command == Command::Copy && p.role == Role::Second,
                    _ => Command::COMMON.contains(&p.command) || (is_thorough && p.api == Api::Current),
                })
                .needs(move |p| {
                    p.command.needs()
                        & Need::out_of_order_queues()
                        & Need::halves().when(queues == Queues::OnTwoDevices)
                })
                // These release out-of-order queues; see `Rig::queue`.
                .company(
                    move |_| if queues == Queues::OnTwoDevices { Company::Isolated } else { Company::Any },
                )
                .cost(move |_| if queues == Queues::OnTwoDevices { 500 } else { 4 })
                .run(move |t, p| {
                    let (mut commands, legacy) = (p.role.pair(p.command), p.api == Api::Legacy);
                    if queues == Queues::OnTwoDevices && link != Link::WaitList {
                        // A kernel would need a program of its own in each case.
                        commands[0] = Command::Fill;
                    }
                    run(
                        t,
                        Plan {
                            commands,
                            link,
                            legacy,
                            queues,
                            mode: Mode::OutOfOrder,
                            events: true,
                            list: false,
                        },
                    )
                });
        }
    }
}

fn run(t: &Ctx, plan: Plan) -> Result<()> {
    let parts = (plan.queues == Queues::OnTwoDevices).then(|| t.halves()).transpose()?;
    let devices = Vec::from_iter(parts.iter().flatten().map(SubDevice::device));
    let rig = if devices.is_empty() { Rig::new(t)? } else { Rig::private(t, &devices)? };
    let early = rig.queue(plan.mode)?;
    let late = &match plan.queues {
        Queues::One => early.clone(),
        Queues::Two => rig.queue(plan.mode)?,
        Queues::OnTwoDevices => Queue::on(rig.context(), devices[1], plan.mode.properties())?.into(),
    };
    let first = rig.job(plan.commands[0])?;
    let second = Job::new(&rig, plan.commands[1], Some(&first))?;
    let is_barrier = matches!(plan.link, Link::Barrier | Link::BarrierWithList);
    let (between, bystander) =
        (rig.job(if is_barrier { Command::Barrier } else { Command::Marker })?, rig.job(Command::Fill)?);

    let (gate, done) = (rig.gate()?, rig.gate()?);
    done.complete()?;
    first.send(early.enqueue().after(&[&gate]).with_event(plan.events))?;
    if matches!(plan.link, Link::Marker | Link::Barrier) {
        // These wait for all earlier commands, not just for the last.
        bystander.send(early.enqueue())?;
    }
    match (plan.link, plan.legacy) {
        (Link::QueueOrder | Link::WaitList, _) => {}
        (Link::Marker, true) => between.keep(early.enqueue().legacy_marker()?),
        (Link::Barrier, true) => early.legacy_barrier()?,
        (Link::BarrierWithList, true) => late.legacy_wait_for(&[first.event()])?,
        (Link::Marker | Link::Barrier, false) => between.send(early.enqueue())?,
        (Link::MarkerWithList | Link::BarrierWithList, _) => {
            between.send(late.enqueue().after(&[first.event()]))?
        }
    }
    let awaited = match plan.link {
        Link::WaitList => Some(first.event()),
        Link::Marker | Link::MarkerWithList => Some(between.event()),
        _ => plan.list.then_some(&*done),
    };
    second.send(late.enqueue().after(awaited.as_slice()).with_event(plan.events))?;
    rig.hold(&[&early, late]).release(&gate, &[&first, &between, &second])?;
    second.try_event().map_or_else(|| late.finish(), Event::wait)?;
    [&second, &between, &first].iter().try_for_each(|job| job.verify(&rig))
}
