//! Hand a wait on from queue to queue behind user events, with commands and events that have a past.

use super::{
    super::{
        Made, Maker,
        objects::{is_event, is_queue},
    },
    deed::Deed,
};
use crate::generated::{features::Feature::*, program::*};

const QUEUES: usize = 4;

impl Maker {
    pub(super) fn relay(&mut self) -> Made {
        self.model().order.shut().is_none().then_some(())?;
        while self.all(is_queue).len() < QUEUES && self.rng.chance(0.8) {
            self.make(Thing::Queue { context: self.state.context, device: 0, kind: QueueKind::InOrder })?;
        }
        // A queue waits only for those that are flushed before it.
        let queues = self.all(is_queue);
        let (mut legs, mut place) = (Vec::new(), 0);
        for _ in 0..self.rng.range(2..=5) {
            legs.push(self.leg(*queues.get(place)?)?);

            let stays = self.rng.chance(if self.is_out_of_order(queues[place]) { 0.65 } else { 0.15 });
            place = (place + usize::from(!stays)).min(queues.len() - 1);
        }
        self.perhaps(0.4, Self::spend_gate);
        self.run_legs(&legs)?;
        self.perhaps(0.25, |it| it.run_legs(&legs));
        legs.iter().for_each(|leg| self.look_after(leg));
        Some(())
    }

    /// A command that needs no other to wait for, and that may have been done before.
    fn leg(&mut self, queue: Id) -> Made<Deed> {
        if self.has(Markers) && self.choose("marker", &[false, true]) {
            let op = self.rng.pick(&[Op::Marker, Op::Marker, Op::Barrier]);
            return Some(Deed::of(queue, op));
        }
        let (id, writes) = (self.new_buffer()?, self.rng.chance(0.7));
        let deed = self.legal(|it| {
            Some(Deed { queue, ..it.plan(id, writes)? }).filter(|deed| !matches!(deed.op, Op::Map { .. }))
        })?;
        Some(
            self.perhaps(if self.has(Lists) { 0.9 } else { 0.3 }, |it| it.first_time(deed.clone()))
                .unwrap_or(deed),
        )
    }

    /// A user event that is gone before the next is made.
    fn spend_gate(&mut self) -> Made {
        let gate = self.make(Thing::Gate { context: self.state.context })?;
        self.watch_this(gate);
        self.add(if self.has(Failures) { Call::Fail(gate) } else { Call::Complete(gate) })?;
        self.ask_about(gate);
        self.release_this(gate)
    }

    fn run_legs(&mut self, legs: &[Deed]) -> Made {
        for queue in self.all(is_queue) {
            self.add(if legs.iter().any(|leg| leg.list.is_some()) {
                Call::Finish(queue)
            } else {
                Call::Flush(queue)
            })?;
        }
        let (old, context) = (self.all(is_event), self.state.context);
        let mut gates = vec![self.make(Thing::Gate { context })?];
        gates.extend(self.perhaps(0.25, |it| it.make(Thing::FurtherGate { context })));
        gates.iter().for_each(|&gate| self.watch_this(gate));
        let (mut events, is_fan) = (Vec::new(), self.rng.chance(0.4));
        for leg in legs {
            let mut after = match (events.last(), self.rng.below(10)) {
                (None, _) => gates.clone(),
                (_, 0) => vec![self.rng.pick(&gates)],
                (_, 1) => vec![self.rng.pick(&events)],
                (_, 2 | 3) if self.has(OutOfOrder) => vec![],
                (_, 4 | 5) if self.has(OutOfOrder) && !old.is_empty() => vec![self.rng.pick(&old)],
                (Some(&last), _) => vec![if is_fan { events[0] } else { last }],
            };
            let spare = self.perhaps(0.2, |it| it.make(Thing::EventReference { of: *after.first()? }));
            spare.map_or(Some(()), |spare| self.release_this(spare))?;
            while !old.is_empty() && !after.is_empty() && self.rng.chance(0.25) {
                after.push(self.rng.pick(&old));
            }
            self.rng.shuffle(&mut after);
            (!matches!(leg.op, Op::Marker | Op::Barrier)
                || after.is_empty()
                || self.takes_listed_marker(leg.queue))
            .then_some(())?;
            let id = self.begin(leg, after, true)?;
            self.ask_about(id);
            if self.has(Callbacks) && self.model().order.is_held(id) {
                self.perhaps(0.3, |it| it.add(Call::WatchSubmission(id)));
                self.watch_this(id);
            }
            events.push(id);
        }
        self.open()?;
        self.add(Call::Wait(events.clone()))?;
        events.iter().chain(&gates).for_each(|&event| self.ask_about(event));
        if self.has(LateCallbacks) {
            events.iter().for_each(|&event| self.watch_this(event));
        }
        Some(())
    }
}
