//! Commands with a bad queue or wait list.

use crate::{
    commands::{
        call::Call,
        scene::{self, SIZE, Scene},
    },
    latitude::TERMINATED,
    place::{Api, Place, by},
    probe,
};
use harness::{
    cl::Enqueue,
    kits::{
        misuse::Misuse,
        rendezvous::{blocks_until, bounded},
    },
    prelude::*,
};
use std::{cell::Cell, time::Duration};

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
/// After this long, a call that blocked when its event failed is taken to hang.
const PATIENCE: Duration = Duration::from_secs(5);
/// Any negative status will do.
const FAILURE: i32 = -5;
/// Drivers often treat commands on fine-grain memory as empty, and then forget to check them.
const KINDS: [Place; 4] = [Place::Coarse, Place::Fine, Place::UsmDevice, Place::UsmShared];

params! { struct Wrong { command: Call, mistake: Mistake, memory: Place = KINDS } }
axis! {
    /// When the event fails: before the call, or while it blocks.
    enum Moment { Before = "before", During = "during" }
}

impl Moment {
    /// Why the call may end in any way, if it may. Only an event that fails later terminates a command.
    fn leeway(self) -> Option<&'static str> {
        (self == Self::During).then_some(TERMINATED)
    }
}

params! {
    struct Failed { command: Call = Call::BLOCKING, fails: Moment, memory: Place = KINDS }
}

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<Wrong>(
        suite,
        api,
        "enqueue_errors",
        "A bad queue or wait list is refused, and the command does nothing.",
    )
    .keep(move |p| p.memory.api() == api && p.command.takes(p.memory))
    // No error is listed for a free that waits on another context's event.
    .keep(|p| !(p.command.like().frees() && p.mistake == Mistake::ForeignEvent))
    .needs(|p| p.memory.needs() & p.command.needs())
    .needs(|p| Need::device_enqueue().when(p.mistake == Mistake::DeviceQueue))
    .timeout(20)
    .also_wimpy(|p| [Place::Coarse, Place::UsmShared].contains(&p.memory))
    .of_misuse()
    .run(wrong);
    suite
        .test::<Failed>(
            format!("{api}_failed_wait_list"),
            format!("A blocking {} reports a failed event of its wait list.", by(api, "copy or map", "copy")),
        )
        .spec(by(api, crate::SVM_CALLS, crate::usm::COMMANDS))
        .keep(move |p| p.memory.api() == api && p.command.takes(p.memory))
        .needs(|p| p.memory.needs())
        .isolated()
        // Even a case that passes terminates a command.
        .batch(1)
        .cost(|_| 200)
        .timeout(10)
        .of_misuse()
        .run(failed);
}

fn wrong(t: &Ctx, p: Wrong) -> Result<()> {
    let scene = Scene::new(t, p.command, p.memory)?;
    let is_accepted = Cell::new(false);
    let issue = |command: Enqueue| scene.issue(command).map(|_| is_accepted.set(true));
    let refused = |misuse: Misuse| misuse.expect_refused(t, t.queue().enqueue(), issue);
    let verdict = match p.mistake {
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
    };
    t.go_on(verdict)?;
    if is_accepted.get() { Ok(()) } else { scene.expect_undone() }
}

fn failed(t: &Ctx, p: Failed) -> Result<()> {
    let context = t.new_context()?;
    let allocate = || p.memory.storage().allocate::<u8>(&context, SIZE);
    let operation = scene::operation(p.command.like(), &allocate()?, &allocate()?);
    // What the context does after a failed command is up to the driver, so nothing in it is released.
    let (operation, queue, event) =
        &*Box::leak(Box::new((operation, Queue::new(&context, 0)?, UserEvent::new(&context)?)));
    let call = move || {
        let command = queue.enqueue().after(&[event]).blocking(true);
        let [to, from] = [&operation.target, &operation.source].map(|side| side.memory().ptr());
        if p.command == Call::UsmCopy {
            command.usm_copy(&to, &from, SIZE)
        } else {
            operation.enqueue(command)
        }
        .map(drop)
    };
    let judge =
        |result| t.expect_error("a failed event", result, &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST]);
    let Some(why) = p.fails.leeway() else {
        event.set(FAILURE)?;
        return judge(call());
    };
    let ended = bounded(PATIENCE, move || blocks_until(BLOCKED, || event.set(FAILURE), call));
    let verdict = match ended.transpose()? {
        Some((result, _)) => judge(result),
        None => Err(anyhow::anyhow!("the call did not return")),
    };
    t.advise(why, verdict)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_required_only_for_an_event_that_failed_before_the_call() {
        assert_eq!([Moment::Before.leeway(), Moment::During.leeway()], [None, Some(TERMINATED)]);
    }
}
