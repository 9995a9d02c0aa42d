//! Commands with a bad queue or wait list.

use crate::{
    commands::scene::{self, SIZE, Scene, Svm},
    probe,
};
use harness::{
    cl::Enqueue,
    kits::{misuse::Misuse, rendezvous::blocks_until},
    prelude::*,
};
use std::time::Duration;

axis! {
    enum Mistake {
        NullQueue = "null_queue",
        DeviceQueue = "device_queue",
        CountWithoutList = "count_without_list",
        ListWithoutCount = "list_without_count",
        NullEvent = "null_event",
        ForeignEvent = "foreign_event",
    }
}

/// By then the call has begun to block.
const BLOCKED: Duration = Duration::from_millis(20);
/// Any negative status will do.
const FAILURE: i32 = -5;
/// Drivers often treat commands on fine-grain memory as empty, and then forget to check them.
const KINDS: [Storage; 2] = [Storage::Coarse, Storage::Fine];

params! { struct Wrong { command: Svm, mistake: Mistake, memory: Storage = KINDS } }
axis! {
    /// When the event fails: before the call, or while it blocks.
    enum Moment { Before = "before", During = "during" }
}
params! {
    struct Failed { command: Svm = Svm::BLOCKING, fails: Moment, memory: Storage = KINDS }
}

pub fn register(suite: &mut Suite) {
    probe::test::<Wrong>(
        suite,
        "svm_enqueue_errors",
        "A bad queue or wait list is refused, and the command does nothing.",
    )
    // No error is listed for a free that waits on another context's event.
    .keep(|p| !(p.command.0.frees() && p.mistake == Mistake::ForeignEvent))
    .needs(|p| p.memory.needs() & p.command.0.needs())
    .needs(|p| Need::device_enqueue().when(p.mistake == Mistake::DeviceQueue))
    .timeout(20)
    .also_wimpy(|p| p.memory == Storage::Coarse)
    .run(wrong);
    suite
        .test::<Failed>(
            "svm_failed_wait_list",
            "A blocking copy or map reports a failed event of its wait list.",
        )
        .spec(crate::SVM_CALLS)
        .needs(|p| p.memory.needs())
        .isolated()
        .cost(|_| 200)
        .timeout(10)
        .run(failed);
}

fn wrong(t: &Ctx, p: Wrong) -> Result<()> {
    let scene = Scene::new(t, p.command.0, p.memory)?;
    let issue = |command: Enqueue| scene.issue(command).map(drop);
    let refused = |misuse: Misuse| misuse.expect_refused(t, t.queue().enqueue(), issue);
    match p.mistake {
        Mistake::NullQueue => refused(Misuse::NullQueue),
        Mistake::DeviceQueue => {
            let bits = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
            let queue = Queue::with_properties(t.context(), t.device(), &[(CL_QUEUE_PROPERTIES, bits)])?;
            t.expect_error(p.mistake.name(), issue(queue.enqueue()), &[CL_INVALID_COMMAND_QUEUE])
        }
        Mistake::CountWithoutList => refused(Misuse::CountWithoutList),
        Mistake::ListWithoutCount => refused(Misuse::ListWithoutCount),
        Mistake::NullEvent => refused(Misuse::NullEvent),
        Mistake::ForeignEvent => refused(Misuse::ForeignEvent),
    }?;
    scene.expect_undone()
}

fn failed(t: &Ctx, p: Failed) -> Result<()> {
    let allocate = || p.memory.allocate::<u8>(t.context(), SIZE);
    let (target, source, event) = (allocate()?, allocate()?, UserEvent::new(t.context())?);
    let operation = scene::operation(p.command.0, &target, &source);
    let call = || operation.enqueue(t.queue().enqueue().after(&[&event]).blocking(true)).map(drop);
    let result = if p.fails == Moment::Before {
        event.set(FAILURE)?;
        call()
    } else {
        blocks_until(BLOCKED, || event.set(FAILURE), call)?.0
    };
    // What the context does after a failed command is up to the driver, so nothing is freed in it.
    std::mem::forget((target, source));
    t.expect_error("a failed event", result, &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])
}
