//! Queues that do nothing until they are flushed. Each command waits for a user event, its queue's gate.

use super::{
    commands::{Around, Kind, after},
    shape::Shape,
};
use crate::{
    ffi::{Call, Command, Handle, Out, calls::*, cl::*},
    inject::is_out_of_order,
    memo::Memo,
};
use std::{cell::Cell, sync::Arc};

struct Gate(Handle);

impl Drop for Gate {
    fn drop(&mut self) {
        ReleaseEvent { event: self.0 }.forward();
    }
}

/// By queue, for those that have had a command since their last flush.
static GATES: Memo<Handle, Arc<Gate>> = Memo::new();

fn gate(queue: Handle) -> Option<Arc<Gate>> {
    GATES.get(queue).or_else(|| {
        let context = QueueInfo::ask(queue, CL_QUEUE_CONTEXT)?;
        // A driver may refuse the handle of a context that only its objects keep alive.
        let event =
            Some(CreateUserEvent { context, code: Out::NULL }.forward()).filter(|&event| event != 0)?;
        let new = Arc::new(Gate(event));
        Some(GATES.get_or(queue, new.clone()))
    })
}

fn open(gate: Arc<Gate>) {
    SetUserEvent { event: gate.0, status: CL_COMPLETE }.forward();
}

/// By queue, an item for each call that flushes it and has not yet returned.
static FLUSHING: Memo<Handle, Vec<()>> = Memo::new();

/// Makes a call that implies a flush of `queues`. What another thread enqueues meanwhile may come before it.
fn flushed<C: Call>(call: C, queues: &[Handle], flush: fn(Handle)) -> C::Output {
    for &queue in queues {
        FLUSHING.update(queue, |calls| calls.push(()));
        flush(queue);
    }
    let output = call.forward();
    queues.iter().for_each(|&queue| _ = FLUSHING.update(queue, Vec::pop));
    output
}

/// What a flush of a queue starts, whether the application asks for it or a call implies it.
#[derive(Clone, Copy)]
struct Lazy(fn(Handle));

impl Around for Lazy {
    fn around<C: Command>(self, command: C, kind: Kind) -> C::Output {
        let queue = command.queue();
        let gate = match kind {
            Kind::Blocking => return flushed(command, &[queue], self.0),
            // A wait list would free it from the earlier commands.
            Kind::Fence if command.waits().count == 0 && is_out_of_order(queue) => None,
            _ => gate(queue),
        };
        let output = gate.as_ref().map_or(command, |gate| after(command, gate.0)).forward();
        if FLUSHING.get(queue).is_some() {
            self.0(queue);
        }
        output
    }
}

fn hold_until(shape: &mut Shape, flush: fn(Handle)) {
    fn flushing<C: Call>(shape: &mut Shape, flush: fn(Handle), queues: fn(&C) -> Vec<Handle>) {
        shape.hook(move |call: C| flushed(call, &queues(&call), flush));
    }
    Lazy(flush).install(shape);
    flushing(shape, flush, |c: &Flush| vec![c.queue]);
    flushing(shape, flush, |c: &Finish| vec![c.queue]);
    flushing(shape, flush, |c: &ReleaseQueue| vec![c.queue]);
    flushing(shape, flush, |c: &WaitForEvents| {
        let events = c.list.read(c.count as usize).into_iter();
        events.filter_map(|event| EventInfo::ask(event, CL_EVENT_COMMAND_QUEUE)).collect()
    });
}

pub fn start_at_flush(shape: &mut Shape) {
    hold_until(shape, |queue| GATES.take(queue).into_iter().for_each(open));
}

/// A flush starts the other queues too, since its own may wait for them. In a callback it does not wait, since the
/// command that called back cannot end before that.
pub fn run_in_flush(shape: &mut Shape) {
    thread_local!(static IN_CALLBACK: Cell<bool> = const { Cell::new(false) });
    hold_until(shape, |_| GATES.take_all().into_iter().for_each(open));
    shape.hook(|c: Flush| if IN_CALLBACK.get() { c.forward() } else { Finish { queue: c.queue }.forward() });
    shape.hook(|c: SetEventCallback| {
        c.through(|status, application| {
            let before = IN_CALLBACK.replace(true);
            application(status);
            IN_CALLBACK.set(before);
        })
    });
}
