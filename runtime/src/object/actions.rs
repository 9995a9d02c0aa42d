//! Callbacks that retain, create, enqueue and set events, and so drive a program on their own.

use super::{LEN, random_buffer};
use harness::{cl::ClResult, kits::rendezvous::eventually, prelude::*};
use std::{
    sync::{Arc, Mutex, OnceLock, Weak},
    time::Duration,
};

axis! {
    enum Action {
        Retain = "retain", CreateBuffer = "create_buffer", CommandChain = "command_chain",
        EventChain = "event_chain",
        DestructorReleases = "destructor_releases", DestructorEnqueues = "destructor_enqueues",
    }
}
params! { struct P { action: Action } }

/// The callbacks in a chain.
const LINKS: usize = 50;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "callback_actions",
            "A callback may retain, create, release, enqueue and set events, and cause more callbacks.",
        )
        .spec("OpenCL_API#clSetEventCallback")
        .also_checks(&["OpenCL_API#callback-functions"])
        .timeout(15)
        .run(|t, p| match p.action {
            Action::Retain => retain(t),
            Action::CreateBuffer => create_buffer(t),
            Action::CommandChain => command_chain(t),
            Action::EventChain => event_chain(t),
            Action::DestructorReleases | Action::DestructorEnqueues => destructor(t, p.action),
        });
}

/// What a callback's calls gave.
pub struct Report<T = ()>(Arc<OnceLock<Mutex<Option<ClResult<T>>>>>);

impl<T> Default for Report<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Report<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Report<T> {
    /// Only the first result counts.
    pub fn give(&self, result: ClResult<T>) {
        self.0.get_or_init(|| Mutex::new(Some(result)));
    }

    /// Waits for the result. Nothing says how soon a callback is called.
    pub fn expect(self, t: &Ctx) -> Result<T> {
        eventually(Duration::from_secs(5), || self.0.get().is_some());
        let result = self.0.get().and_then(|result| result.lock().expect("no holder panics").take());
        let result = result.ok_or_else(|| t.inconclusive("the callback had not returned after 5 s"))?;
        t.check(result.as_ref().map(drop).map_err(|&error| error)).context("in a callback")?;
        Ok(result?)
    }
}

/// Runs `action` in the callback of a marker, whose event is released afterwards.
fn after_marker<T: Send + 'static>(
    t: &Ctx,
    action: impl Fn(&Event) -> ClResult<T> + Send + Sync + 'static,
) -> Result<T> {
    let (report, gate) = (Report::default(), UserEvent::new(t.context())?);
    let (reporter, marker) = (report.clone(), t.queue().enqueue().after(&[&gate]).marker()?.event());
    marker.on(CL_COMPLETE, move |event, _| reporter.give(action(event)))?;
    gate.complete()?;
    t.queue().finish()?;
    report.expect(t)
}

fn retain(t: &Ctx) -> Result<()> {
    let event = after_marker(t, Event::retain)?;
    t.queue().enqueue().after(&[&event]).marker()?.wait()?;
    t.expect_answer("the status of the retained event", event.status(), CL_COMPLETE)
}

fn create_buffer(t: &Ctx) -> Result<()> {
    let (context, bytes) = (t.context().clone(), t.rng().vec::<u8>(LEN));
    let copied = bytes.clone();
    let buffer = after_marker(t, move |_| Buffer::from_slice(&context, CL_MEM_READ_WRITE, &copied))?;
    t.expect_slice("the buffer that the callback made", &buffer.read(t.queue())?, &bytes)
}

/// Commands that each fill one byte, and are enqueued by the callback of the one before.
struct Chain {
    queue: Arc<Queue>,
    buffer: Buffer<u8>,
    end: Report,
}

impl Chain {
    /// Callbacks are never freed, so they must not keep the chain alive.
    fn link(chain: &Weak<Self>, index: usize) {
        let Some(this) = chain.upgrade() else { return };
        let chain = chain.clone();
        let enqueue = || {
            let event = this.queue.enqueue().fill(&this.buffer, &[index as u8], index, 1)?.event();
            event.on(CL_COMPLETE, move |_, _| Self::link(&chain, index + 1))?;
            this.queue.flush()
        };
        match if index < LINKS { enqueue() } else { Ok(()) } {
            Ok(()) if index < LINKS => {}
            end => this.end.give(end),
        }
    }
}

fn command_chain(t: &Ctx) -> Result<()> {
    let buffer = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &t.poison(LINKS))?;
    let chain = Arc::new(Chain { queue: t.idle_queue(false)?, buffer, end: Report::default() });
    Chain::link(&Arc::downgrade(&chain), 0);
    chain.end.clone().expect(t)?;
    t.expect_slice(
        "the bytes that the chain filled",
        &chain.buffer.read(&chain.queue)?,
        &Vec::from_iter(0..LINKS as u8),
    )
}

fn event_chain(t: &Ctx) -> Result<()> {
    let events =
        (0..LINKS).map(|_| UserEvent::new(t.context()).map(Arc::new)).collect::<ClResult<Vec<_>>>()?;
    let end = Report::default();
    for (index, event) in events.iter().enumerate() {
        let (next, end) = (events.get(index + 1).map(Arc::downgrade), end.clone());
        event.on(CL_COMPLETE, move |_, _| {
            match next.as_ref().and_then(Weak::upgrade).map(|next| next.complete()) {
                Some(Ok(())) => {}
                last => end.give(last.unwrap_or(Ok(()))),
            }
        })?;
    }
    events[0].complete()?;
    end.expect(t)?;
    events
        .iter()
        .try_for_each(|event| t.expect_answer("the status of a user event", event.status(), CL_COMPLETE))
}

fn destructor(t: &Ctx, action: Action) -> Result<()> {
    let (doomed, other) = (random_buffer(t, t.context())?.0, random_buffer(t, t.context())?.0);
    let (queue, report) = (t.idle_queue(false)?, Report::default());
    let reporter = report.clone();
    // The command may hold the last reference, so that the destructor runs on a thread of the driver.
    queue.enqueue().with_event(false).fill(&doomed, &[1], 0, LEN)?;
    if action == Action::DestructorReleases {
        other.on_destroy(move |_| reporter.give(Ok(())))?;
        let other = Mutex::new(Some(other));
        doomed.on_destroy(move |_| drop(other.lock().expect("no holder panics").take()))?;
        drop(doomed);
        queue.finish()?;
        return report.expect(t);
    }
    let operands = Arc::new((queue.clone(), other));
    let shared = Arc::downgrade(&operands);
    doomed.on_destroy(move |_| {
        if let Some((queue, other)) = shared.upgrade().as_deref() {
            reporter.give(
                queue.enqueue().with_event(false).fill(other, &[7], 0, LEN).and_then(|_| queue.flush()),
            );
        }
    })?;
    drop(doomed);
    queue.finish()?;
    report.expect(t)?;
    t.expect_slice("the buffer that the destructor filled", &operands.1.read(&queue)?, &[7; LEN])
}
