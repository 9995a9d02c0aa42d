//! Callbacks that release the last reference to something.

use super::{LEN, Stir, actions::Report, delay, exercise_context, random_buffer};
use crate::buffer::bytes_unit;
use harness::{
    cl::object::{Counted, Reference, complete_and_release_in_callback},
    kits::rendezvous::pause,
    prelude::*,
};
use std::{sync::Mutex, time::Duration};

axis! {
    /// The callback's own event, or what its command has used.
    enum Object {
        Event = "event", UserEvent = "user_event", Buffer = "buffer", Kernel = "kernel", Queue = "queue",
        Context = "context",
    }
}
axis! { enum Status { Complete = "complete", Running = "running", Submitted = "submitted" } }
params! { struct P { object: Object, status: Status } }

/// A reference that is released too early does harm only now and then.
const ROUNDS: usize = 20;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "callback_releases",
            "A callback may release the last reference to its event, or to what its command used.",
        )
        .spec("OpenCL_API#clSetEventCallback")
        .also_checks(&["OpenCL_API#clReleaseEvent"])
        .keep(|p| p.object == Object::Event || p.status == Status::Complete)
        .needs(|p| Need::compiler().when(p.object == Object::Kernel))
        .isolated()
        .timeout(15)
        .also_wimpy(|p| p.status == Status::Complete)
        .run(|t, p| {
            match p.object {
                Object::Event => (0..ROUNDS).try_for_each(|_| own_event(t, p.status))?,
                Object::UserEvent => (0..ROUNDS).try_for_each(|_| user_event(t))?,
                _ => used_object(t, p.object)?,
            }
            // The driver goes on with the object after the callback has returned.
            pause(Duration::from_millis(20));
            exercise_context(t, t.context())
        });
}

/// Makes a callback of `event` release `reference`.
fn release_on(event: &Event, status: i32, reference: Reference) -> Result<Report> {
    let (report, reference) = (Report::default(), Mutex::new(Some(reference)));
    let reporter = report.clone();
    event.on(status, move |_, _| {
        let reference = reference.lock().expect("no holder panics").take();
        reporter.give(reference.map_or(Ok(()), Reference::release));
    })?;
    Ok(report)
}

fn own_event(t: &Ctx, status: Status) -> Result<()> {
    let ((from, bytes), (to, _)) = (random_buffer(t, t.context())?, random_buffer(t, t.context())?);
    let gate = UserEvent::new(t.context())?;
    let event = t.queue().enqueue().after(&[&gate]).copy((&from, 0), (&to, 0), LEN)?.event();
    let status = [CL_COMPLETE, CL_RUNNING, CL_SUBMITTED][status as usize];
    let report = release_on(&event, status, Reference::to(Counted::Event(&event))?)?;
    drop(event);
    gate.complete()?;
    t.expect_slice("the command's result", &to.read(t.queue())?, &bytes)?;
    report.expect(t)
}

fn user_event(t: &Ctx) -> Result<()> {
    let report = Report::default();
    let reporter = report.clone();
    complete_and_release_in_callback(t.context(), move |released| reporter.give(released))?;
    report.expect(t)
}

/// No user event holds the command back, since nothing but events may be released while one is unset.
fn used_object(t: &Ctx, object: Object) -> Result<()> {
    let context = t.new_context()?;
    let (queue, stir) = (Queue::new(&context, 0)?, Stir::new(t, &context)?);
    let program = (object == Object::Kernel).then(|| t.build_in(&context, &bytes_unit())).transpose()?;
    let kernel = program.map(|program| program.kernel("test")).transpose()?;
    let reference = Reference::to(match (object, &kernel) {
        (_, Some(kernel)) => Counted::Kernel(kernel),
        (Object::Buffer, _) => Counted::Memory(&stir.from),
        (Object::Queue, _) => Counted::Queue(&queue),
        _ => Counted::Context(&context),
    })?;
    delay(t, &queue)?;
    let event = match &kernel {
        Some(kernel) => stir.launch(&queue, kernel)?,
        None => queue.enqueue().copy((&stir.from, 0), (&stir.to, 0), LEN)?.event(),
    };
    drop((stir, kernel));
    let report = release_on(&event, CL_COMPLETE, reference)?;
    drop(event);
    queue.flush()?;
    queue.release_now()?;
    let _kept = (object != Object::Context).then_some(context);
    report.expect(t)
}
