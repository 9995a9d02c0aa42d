//! Does deeds, and looks at what they have done.

use super::{
    super::{Made, Maker, objects::is_event},
    deed::Deed,
};
use crate::generated::{features::Feature::*, model::Object, program::*};

impl Maker {
    /// Does a deed, perhaps through a command buffer.
    pub(super) fn first_time(&mut self, mut deed: Deed) -> Made<Deed> {
        if self.has(Lists) && deed.list.is_none() {
            deed.list = self.perhaps(0.7, |it| it.record_deed(&deed));
        }
        self.perform(&deed).map(|_| deed)
    }

    pub(super) fn record_deed(&mut self, deed: &Deed) -> Made<Id> {
        let list = self.make(Thing::List { queue: deed.queue, mutable: self.has(Updates) })?;
        self.set_arguments(deed)?;
        self.add(Call::Record { list, op: deed.op.clone() })?;
        self.add(Call::Finalize(list)).map(|_| list)
    }

    /// Sets those that the kernel does not have already, and now and then one that it has.
    pub(super) fn set_arguments(&mut self, deed: &Deed) -> Made {
        let Some(kernel) = deed.kernel() else { return Some(()) };
        for (index, &value) in deed.arguments.iter().enumerate() {
            if *self.kernel_state(kernel)?.arguments.get(index)? != Some(value) || self.rng.chance(0.05) {
                self.set_to(kernel, index, value)?;
            }
        }
        Some(())
    }

    /// Enqueues a deed after these events, and does nothing more.
    pub(super) fn begin(&mut self, deed: &Deed, after: Vec<Id>, event: bool) -> Made<Id> {
        let op = match deed.list.map(|list| (list, self.model().object(list))) {
            Some((list, Ok(Object::List(state)))) => {
                Op::Replay { list, substitute: state.queue != deed.queue }
            }
            _ => self.set_arguments(deed).map(|()| deed.op.clone())?,
        };
        let blocking = op.can_block() && self.choose("blocking", &[false, true]);
        self.add(Call::Enqueue(Command { id: 0, queue: deed.queue, op, after, blocking, event }))
    }

    /// Enqueues a deed, ends its mapping, and waits for it or not, as the program's habit is.
    pub(super) fn perform(&mut self, deed: &Deed) -> Made<Id> {
        let event = self.choose("event", &[false, true]);
        let id = self.begin(deed, vec![], event)?;
        if matches!(deed.op, Op::Map { .. }) && self.model().order.shut().is_none() {
            let mut maps = Vec::from_iter(
                [Some(id), self.perhaps(0.3, |it| it.map_beside(deed, id))].into_iter().flatten(),
            );
            self.rng.shuffle(&mut maps);
            maps.into_iter().for_each(|map| _ = self.perhaps(0.9, |it| it.unmap_this(map)));
        }
        let mut listed = vec![id];
        listed.extend(self.perhaps(0.5, |it| it.one_of(&it.all(is_event))));
        self.rng.shuffle(&mut listed);
        let waits = [Call::Finish(deed.queue), Call::Flush(deed.queue), Call::Wait(listed)].map(Some);
        if let Some(wait) = self.choose("pause", &[&[None, None], &waits[..]].concat()) {
            self.or_nothing(|it| it.add(wait));
        }
        if event {
            self.ask_about(id);
        }
        Some(id)
    }

    /// Maps the part of an object that lies farthest from a mapping.
    fn map_beside(&mut self, deed: &Deed, map: Id) -> Made<Id> {
        let mapped = self.model().mapped_region(map)?;
        let whole = self.model().view(mapped.of).ok()?.whole(mapped.of).size;
        let region = Region { origin: [0, 1, 2].map(|dim| whole[dim] - mapped.size[dim]), ..mapped };
        let purpose = self.rng.pick(&Purpose::ALL);
        (region != mapped).then_some(())?;
        self.begin(&Deed { op: Op::MapBeside { region, purpose }, ..deed.clone() }, vec![], false)
    }

    /// Does a deed again, and reads what it has written.
    pub(super) fn redo(&mut self, deed: &Deed) -> Made {
        self.perform(deed)?;
        self.look_after(deed);
        Some(())
    }

    pub(super) fn look_after(&mut self, deed: &Deed) {
        if !matches!(deed.op, Op::Read { .. } | Op::Map { purpose: Purpose::Read, .. }) {
            self.or_nothing(|it| it.look_in_parts(*deed.operands().first()?));
        }
    }

    /// Reads all of an object, and now and then its far half before its near one.
    fn look_in_parts(&mut self, id: Id) -> Made {
        let whole = self.model().view(id).ok()?.whole(id);
        let near = Region { size: [whole.size[0] / 2, whole.size[1], whole.size[2]], ..whole };
        let halves = vec![Region { origin: [near.size[0], 0, 0], ..near }, near];
        let (parts, queue) = (if self.rng.chance(0.2) { halves } else { vec![whole] }, self.queue()?);
        parts.into_iter().try_for_each(|from| {
            self.begin(&Deed::of(queue, Op::Read { from, padded: false }), vec![], false).map(drop)
        })
    }
}
