//! Makes a call legal, by putting before it the waits, flushes and unmaps that it lacks.

use super::{Made, Maker};
use crate::generated::{
    features::Feature,
    kernels::Function,
    model::{Illegal, Kind, Object, View},
    program::*,
};

const MOST_REPAIRS: usize = 8;

impl Maker {
    /// Adds a call, and gives the number of what it makes or enqueues.
    pub(super) fn add(&mut self, mut call: Call) -> Made<Id> {
        (!self.has(Feature::Stories) || !self.may_spoil_others(&call)).then_some(())?;
        for _ in 0..MOST_REPAIRS {
            let (mut model, next) = (self.model().clone(), self.model().next_id());
            if let Call::Make(id, _) | Call::Enqueue(Command { id, .. }) = &mut call {
                *id = next;
            }
            let lack = match model.apply(&call) {
                Ok(expected) => {
                    let is_read = matches!(call, Call::Enqueue(Command { op: Op::Read { .. }, .. }));
                    self.state.has_read |= is_read && expected.bytes.iter().any(Option::is_some);
                    self.state.model = model;
                    self.state.calls.push(call);
                    return Some(next);
                }
                Err(lack) => lack,
            };
            match (lack, &mut call) {
                (Illegal::Shut(_), Call::Enqueue(command)) if command.blocking => command.blocking = false,
                // Commands are to pile up behind a gate, so few moves may open it.
                (Illegal::Shut(_) | Illegal::Pending(_) | Illegal::Unflushed(_) | Illegal::Mapped(_), _)
                    if self.model().order.shut().is_some() && self.rng.chance(0.8) =>
                {
                    return None;
                }
                (lack, Call::Enqueue(command)) => self.supply(lack, Some(command))?,
                (lack, _) => self.supply(lack, None)?,
            }
        }
        None
    }

    /// Some drivers hang in these calls, or write past a buffer. `command_buffer_sampler`, `image_fill` and
    /// `image_copy_to_buffer` show that. Here it would only cost deadlines, and crash other programs.
    fn may_spoil_others(&self, call: &Call) -> bool {
        match *call {
            Call::Record { op: Op::Launch { kernel, .. }, .. } => {
                self.kernel_state(kernel).is_some_and(|kernel| kernel.function == Function::Sample)
            }
            Call::Enqueue(Command { op: Op::Fill { to, .. }, .. }) => {
                let is_volume = |view: View| matches!(view.kind, Kind::Image { kind: ImageKind::Volume, .. });
                self.model().order.shut().is_some() && self.model().view(to.of).is_ok_and(is_volume)
            }
            // The offset in the buffer is taken for pixels.
            Call::Enqueue(Command { op: Op::Copy { from, to }, .. }) => {
                let views = [from.of, to.of].map(|id| self.model().view(id));
                let [Ok(View { kind: Kind::Image { pixel, .. }, .. }), Ok(target)] = views else {
                    return false;
                };
                target.is_buffer() && to.origin[0] * pixel + to.size[0] > target.len
            }
            _ => false,
        }
    }

    pub(super) fn make(&mut self, thing: Thing) -> Made<Id> {
        self.add(Call::Make(0, thing)).inspect(|&id| self.state.recent.push(id))
    }

    pub(super) fn supply(&mut self, lack: Illegal, command: Option<&mut Command>) -> Made {
        if let (Illegal::Race(rival), Some(command)) = (&lack, command)
            && (self.model().order.shut().is_some() || self.rng.chance(0.85))
        {
            return self.order_after(*rival, command);
        }
        if self.model().order.shut().is_some() {
            return self.open();
        }
        match lack {
            Illegal::Race(earlier) | Illegal::Pending(earlier) => self.wait_for(earlier),
            Illegal::Unflushed(queue) => self.add(Call::Flush(queue)).map(drop),
            Illegal::Mapped(map) => self.unmap_this(map),
            Illegal::Shut(_) | Illegal::Other(_) => None,
        }
    }

    /// The event of a command or of one after it, or else that of a new marker.
    fn event_after(&mut self, earlier: Id) -> Made<Id> {
        let model = self.model();
        let covers = |&(id, _, object): &(Id, Id, &Object)| {
            matches!(object, Object::Event { .. }) && model.order.follows(id, earlier)
        };
        let events = Vec::from_iter(model.objects().filter(covers).map(|entry| entry.0));
        match events[..] {
            [] => self.add(bare(model.order.queue_of(earlier)?, Op::Marker, true)),
            [first, ..] if self.rng.chance(0.6) => Some(first),
            _ => Some(self.rng.pick(&events)),
        }
    }

    fn order_after(&mut self, rival: Id, command: &mut Command) -> Made {
        if self.model().order.queue_of(rival) == Some(command.queue) && self.rng.chance(0.3) {
            return self.add(bare(command.queue, Op::Barrier, false)).map(drop);
        }
        let after = vec![self.event_after(rival)?];
        if self.has(Feature::Markers) && self.rng.chance(0.3) && self.takes_listed_marker(command.queue) {
            let Call::Enqueue(barrier) = bare(command.queue, Op::Barrier, false) else { unreachable!() };
            return self.add(Call::Enqueue(Command { after, ..barrier })).map(drop);
        }
        command.after.extend(after);
        self.rng.shuffle(&mut command.after);
        Some(())
    }

    /// Several drivers let a marker or a barrier with a wait list overtake a barrier. `event_graph` shows that
    /// every time. Here it would show by chance, in programs that no baseline could name.
    pub(super) fn takes_listed_marker(&self, queue: Id) -> bool {
        !self.is_out_of_order(queue) || !self.model().order.has_barrier(queue)
    }

    pub(super) fn is_out_of_order(&self, queue: Id) -> bool {
        matches!(self.model().object(queue), Ok(Object::Queue { kind: QueueKind::OutOfOrder, .. }))
    }

    fn wait_for(&mut self, earlier: Id) -> Made {
        let queue = self.model().order.queue_of(earlier).filter(|&queue| self.model().object(queue).is_ok());
        let call = match queue {
            Some(queue) if self.rng.chance(0.5) => Call::Finish(queue),
            _ => Call::Wait(vec![self.event_after(earlier)?]),
        };
        self.add(call).map(drop)
    }
}

pub(super) fn bare(queue: Id, op: Op, event: bool) -> Call {
    Call::Enqueue(Command { id: 0, queue, op, after: vec![], blocking: false, event })
}
