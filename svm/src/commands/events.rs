//! What all commands on SVM or USM have in common: wait lists, blocking, and their events.

use super::{
    call::Call,
    scene::{SIZE, Scene},
};
use crate::{
    place::{Api, Place, by},
    probe::{self, Probe},
};
use harness::{
    device::Version,
    kits::{command::Command, hold::Hold},
    prelude::*,
};

axis! {
    /// What holds the command back.
    enum By {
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
    struct Wait { command: Call, memory: Place = Place::for_kernels(), hold: By, out_of_order: bool, event: bool }
}
params! {
    struct Block {
        command: Call = Call::BLOCKING,
        memory: Place = Place::for_kernels(),
        hold: By = [By::Only, By::Queue],
        event: bool,
    }
}
params! { struct Describe { command: Call, memory: Place = Place::for_kernels() } }
params! { struct Empty { command: Call = [Command::SvmCopy, Command::SvmFill, Command::SvmFree].map(Call::Svm) } }

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<Wait>(
        suite,
        api,
        "wait_list",
        "A command waits for every event of its list, and for its queue.",
    )
    .also_checks(&["OpenCL_API#_host_side_and_device_side_commands"])
    .keep(move |p| {
        p.memory.api() == api && p.command.takes(p.memory) && !(p.out_of_order && p.hold == By::Queue)
    })
    .needs(|p| p.memory.needs() & p.command.needs() & Need::out_of_order_queues().when(p.out_of_order))
    .cost(|_| 10)
    .timeout(20)
    .wimpy_pairs()
    .also_wimpy(|p| p.memory == Place::Coarse && p.event && !p.out_of_order)
    .run(wait);
    probe::test_of::<Block>(
        suite,
        api,
        "blocking",
        by(
            api,
            "A blocking copy or map returns only once it is done.",
            "A blocking copy returns only once it is done.",
        ),
    )
    .also_checks(&["OpenCL_API#execution-model-sync"])
    .keep(move |p| p.memory.api() == api && p.command.takes(p.memory))
    .needs(|p| p.memory.needs())
    .cost(|_| 25)
    .timeout(20)
    .also_wimpy(|_| true)
    .run(block);
    probe::test_of::<Describe>(
        suite,
        api,
        "event_info",
        "A command's event knows its type, queue, context and times.",
    )
    .spec(by(api, "OpenCL_API#event-command-type-table", crate::usm::ENUMS))
    .also_checks(&["OpenCL_API#clGetEventProfilingInfo"])
    .keep(move |p| p.memory.api() == api && p.command.takes(p.memory))
    .needs(|p| p.memory.needs() & p.command.needs())
    .of_queries()
    .also_wimpy(|_| true)
    .run(describe);
}

pub fn register_empty(suite: &mut Suite) {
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
    let uses_source = matches!(command, Command::SvmCopy | Command::SvmUnmap);
    let operand = if uses_source { &mut scene.source } else { &mut scene.target };
    operand.flip(0x5a);
    let memory = &operand.memory().arg();
    Ok(scene.probe.flip(queue.enqueue().after(&[gate]), [memory, memory], SIZE, 0x5a)?.event())
}

fn wait(t: &Ctx, p: Wait) -> Result<()> {
    let mut scene = Scene::new(t, p.command, p.memory)?;
    let queue = t.idle_queue(p.out_of_order)?;
    let done = [t.queue().enqueue().marker()?.event(), t.queue().enqueue().marker()?.event()];
    t.queue().finish()?;
    let gate = UserEvent::new(t.context())?;
    let producer =
        produce(&mut scene, p.command.like(), if p.hold == By::Queue { &queue } else { t.queue() }, &gate)?;
    let list: &[&Event] = match p.hold {
        By::Only => &[&producer],
        By::First => &[&producer, &done[0], &done[1]],
        By::Middle => &[&done[0], &producer, &done[1]],
        By::Last => &[&done[0], &done[1], &producer],
        By::Queue => &[],
    };
    let held = scene.issue(queue.enqueue().after(list).with_event(p.event))?;
    let end = if p.event { held.event() } else { queue.enqueue().marker()?.event() };
    Hold::new(t, &[t.queue(), &queue]).release(&gate, &[&end])?;
    end.wait()?;
    scene.expect_done()
}

fn block(t: &Ctx, p: Block) -> Result<()> {
    let mut scene = Scene::new(t, p.command, p.memory)?;
    let other = Queue::new(t.context(), 0)?;
    let gate = UserEvent::new(t.context())?;
    let producer =
        produce(&mut scene, p.command.like(), if p.hold == By::Queue { t.queue() } else { &other }, &gate)?;
    let list: &[&Event] = if p.hold == By::Queue { &[] } else { &[&producer] };
    let call = t.queue().enqueue().after(list).blocking(true).with_event(p.event);
    let waited = Hold::new(t, &[&other]).blocks(&gate, || Ok(scene.issue(call).map(drop)?))?;
    t.expect(waited, "the blocking call returned early")?;
    scene.expect_done()
}

fn describe(t: &Ctx, p: Describe) -> Result<()> {
    let scene = Scene::new(t, p.command, p.memory)?;
    let queue = Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?;
    let event = scene.issue(queue.enqueue())?.event();
    event.wait()?;
    t.expect_answer("the status after a wait", event.status(), CL_COMPLETE)?;
    t.expect_answer("CL_EVENT_COMMAND_QUEUE", event.info(CL_EVENT_COMMAND_QUEUE), queue.raw() as usize)?;
    t.expect_answer("CL_EVENT_CONTEXT", event.info(CL_EVENT_CONTEXT), t.context().raw() as usize)?;
    // Before 3.0 a migration has no type of its own, and a free need not be timed.
    let is_3 = t.caps().version >= Version(3, 0);
    if is_3 || p.command != Call::Svm(Command::SvmMigrate) {
        t.expect_answer("CL_EVENT_COMMAND_TYPE", event.info(CL_EVENT_COMMAND_TYPE), p.command.event_type())?;
    }
    if is_3 || !p.command.like().frees() {
        t.go_on(expect_times(t, &event))?;
    }
    scene.expect_done().impact(Impact::Program)
}

fn expect_times(t: &Ctx, event: &Event) -> Result<()> {
    let stages = CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_END;
    let times = stages.map(|stage| event.time(stage)).collect::<Result<Vec<_>, _>>()?;
    t.note("queued, submitted, started, ended", format_args!("{times:?}"));
    t.expect(times.is_sorted(), "times out of order")
}

fn empty(t: &Ctx, p: Empty) -> Result<()> {
    let probe = Probe::new(t)?;
    let tracked = probe.track(Storage::Coarse, 256)?;
    let gate = UserEvent::new(t.context())?;
    let (command, at) = (t.queue().enqueue().after(&[&gate]), |index| tracked.memory().at(index));
    let enqueued = match p.command.like() {
        Command::SvmCopy => command.svm_copy(&at(0), &at(128), 0),
        Command::SvmFill => command.svm_fill(&at(0), &[!tracked.model()[0]], 0),
        _ => command.svm_free(0, &[]),
    };
    let event = match enqueued {
        Err(error) if error.code == CL_INVALID_VALUE => {
            return Err(t.inconclusive("refused with CL_INVALID_VALUE, though no listed error applies"));
        }
        enqueued => enqueued?.event(),
    };
    Hold::new(t, &[t.queue()]).release(&gate, &[&event])?;
    event.wait()?;
    t.expect_answer("CL_EVENT_COMMAND_TYPE", event.info(CL_EVENT_COMMAND_TYPE), p.command.event_type())?;
    probe.expect("the allocation", &tracked)
}
