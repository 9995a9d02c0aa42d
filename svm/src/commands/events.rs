//! What all SVM commands have in common: wait lists, blocking, and their events.

use super::{
    BLOCKED,
    each::{Command, SIZE, Scene},
    linger,
};
use crate::{
    place::SHARED,
    probe::{self, Probe},
};
use harness::{device::Version, kits::rendezvous::blocks_until, prelude::*};

axis! {
    /// What holds the command back.
    enum Hold {
        /// The only event of its wait list.
        Only = "only",
        /// One of three events in its wait list; the others are complete.
        First = "first",
        Middle = "middle",
        Last = "last",
        /// The command before it in an in-order queue.
        Queue = "queue",
    }
}

params! {
    struct Wait { command: Command, memory: Storage = SHARED, hold: Hold, out_of_order: bool, event: bool }
}
params! {
    struct Block {
        command: Command = [Command::Memcpy, Command::Map],
        memory: Storage = SHARED,
        hold: Hold = [Hold::Only, Hold::Queue],
        event: bool,
    }
}
params! { struct Describe { command: Command, memory: Storage = SHARED } }
params! { struct Empty { command: Command = [Command::Memcpy, Command::Fill, Command::Free] } }

pub fn register(suite: &mut Suite) {
    probe::test::<Wait>(
        suite,
        "svm_wait_list",
        "A command waits for every event of its list, and for its queue.",
    )
    .also_checks(&["OpenCL_API#_host_side_and_device_side_commands"])
    .keep(|p| p.command.takes(p.memory) && !(p.out_of_order && p.hold == Hold::Queue))
    .needs(|p| p.memory.needs() & p.command.needs() & Need::out_of_order_queues().when(p.out_of_order))
    .cost(|_| 10)
    .timeout(20)
    .wimpy_pairs()
    .also_wimpy(|p| p.memory == Storage::Coarse && p.event && !p.out_of_order)
    .run(wait);
    probe::test::<Block>(suite, "svm_blocking", "A blocking copy or map returns only once it is done.")
        .also_checks(&["OpenCL_API#execution-model-sync"])
        .needs(|p| p.memory.needs())
        .cost(|_| 25)
        .timeout(20)
        .also_wimpy(|_| true)
        .run(block);
    probe::test::<Describe>(
        suite,
        "svm_event_info",
        "A command's event knows its type, queue, context and times.",
    )
    .spec("OpenCL_API#event-command-type-table")
    .also_checks(&["OpenCL_API#clGetEventProfilingInfo"])
    .keep(|p| p.command.takes(p.memory))
    .needs(|p| p.memory.needs() & p.command.needs())
    .also_wimpy(|_| true)
    .run(describe);
    probe::test::<Empty>(
        suite,
        "svm_empty_commands",
        "A command on no bytes or no pointers completes and does nothing.",
    )
    .needs(|_| Storage::Coarse.needs())
    .timeout(20)
    .run(empty);
}

/// Enqueues a kernel behind `gate` that changes what the scene's command uses, so that running early shows.
fn produce(scene: &mut Scene, command: Command, queue: &Queue, gate: &Event) -> Result<Event> {
    let uses_source = matches!(command, Command::Memcpy | Command::Unmap);
    let operand = if uses_source { &mut scene.source } else { &mut scene.target };
    operand.model.iter_mut().for_each(|byte| *byte ^= 0x5a);
    let memory = &operand.memory;
    Ok(scene.probe.flip(queue.enqueue().after(&[gate]), [memory, memory], SIZE, 0x5a)?.event())
}

fn wait(t: &Ctx, p: Wait) -> Result<()> {
    let mut scene = Scene::new(t, p.command, p.memory)?;
    let queue = t.idle_queue(p.out_of_order)?;
    let done = [t.queue().enqueue().marker()?.event(), t.queue().enqueue().marker()?.event()];
    t.queue().finish()?;
    let gate = UserEvent::new(t.context())?;
    let producer =
        produce(&mut scene, p.command, if p.hold == Hold::Queue { &queue } else { t.queue() }, &gate)?;
    let list: &[&Event] = match p.hold {
        Hold::Only => &[&producer],
        Hold::First => &[&producer, &done[0], &done[1]],
        Hold::Middle => &[&done[0], &producer, &done[1]],
        Hold::Last => &[&done[0], &done[1], &producer],
        Hold::Queue => &[],
    };
    let held = scene.issue(queue.enqueue().after(list).with_event(p.event))?;
    let end = if p.event { held.event() } else { queue.enqueue().marker()?.event() };
    linger(&[t.queue(), &queue])?;
    t.expect(end.status()? > CL_COMPLETE, "the command ended before what it waits for")?;
    gate.complete()?;
    end.wait()?;
    scene.expect_done()
}

fn block(t: &Ctx, p: Block) -> Result<()> {
    let mut scene = Scene::new(t, p.command, p.memory)?;
    let other = Queue::new(t.context(), 0)?;
    let gate = UserEvent::new(t.context())?;
    let producer =
        produce(&mut scene, p.command, if p.hold == Hold::Queue { t.queue() } else { &other }, &gate)?;
    other.flush()?;
    let list: &[&Event] = if p.hold == Hold::Queue { &[] } else { &[&producer] };
    let call = || scene.issue(t.queue().enqueue().after(list).blocking(true).with_event(p.event));
    let (issued, waited) = blocks_until(BLOCKED, || gate.complete(), call)?;
    issued?;
    t.expect(waited, "the call returned before what it waits for")?;
    scene.expect_done()
}

fn describe(t: &Ctx, p: Describe) -> Result<()> {
    let scene = Scene::new(t, p.command, p.memory)?;
    let queue = Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?;
    let event = scene.issue(queue.enqueue())?.event();
    event.wait()?;
    t.expect_eq("the status after a wait", event.status()?, CL_COMPLETE)?;
    t.expect_eq("CL_EVENT_COMMAND_QUEUE", event.info(CL_EVENT_COMMAND_QUEUE)?, queue.raw() as usize)?;
    t.expect_eq("CL_EVENT_CONTEXT", event.info(CL_EVENT_CONTEXT)?, t.context().raw() as usize)?;
    // Before 3.0 a migration has no type of its own, and a free need not be timed.
    let is_3 = t.caps().version >= Version(3, 0);
    if is_3 || p.command != Command::Migrate {
        t.expect_eq("CL_EVENT_COMMAND_TYPE", event.info(CL_EVENT_COMMAND_TYPE)?, p.command.event_type())?;
    }
    if is_3 || !p.command.frees() {
        let stages = CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_END;
        let times = stages.map(|stage| event.time(stage)).collect::<Result<Vec<_>, _>>()?;
        t.note("queued, submitted, started, ended", format_args!("{times:?}"));
        t.expect(times.is_sorted(), "the command's profiling times are out of order")?;
    }
    scene.expect_done()
}

fn empty(t: &Ctx, p: Empty) -> Result<()> {
    let probe = Probe::new(t)?;
    let tracked = probe.track(Storage::Coarse, 256)?;
    let gate = UserEvent::new(t.context())?;
    let (command, at) = (t.queue().enqueue().after(&[&gate]), |index| tracked.memory.at(index));
    let enqueued = match p.command {
        Command::Memcpy => command.svm_copy(&at(0), &at(128), 0),
        Command::Fill => command.svm_fill(&at(0), &[!tracked.model[0]], 0),
        _ => command.svm_free(0, &[]),
    };
    let event = match enqueued {
        Err(error) if error.code == CL_INVALID_VALUE => {
            return Err(t.inconclusive("refused with CL_INVALID_VALUE, though no listed error applies"));
        }
        enqueued => enqueued?.event(),
    };
    linger(&[t.queue()])?;
    t.expect(event.status()? > CL_COMPLETE, "the command ended before its wait list")?;
    gate.complete()?;
    event.wait()?;
    t.expect_eq("CL_EVENT_COMMAND_TYPE", event.info(CL_EVENT_COMMAND_TYPE)?, p.command.event_type())?;
    probe.expect("the allocation", &tracked)
}
