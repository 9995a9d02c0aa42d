//! The moves that enqueue commands on memory, and those that hold and wait for them.

use super::{
    Made, Maker,
    objects::{is_event, is_queue, memory},
    repair::bare,
};
use crate::generated::{
    features::Feature::*,
    model::{Kind, Object},
    program::*,
};

impl Op {
    /// The objects that it names.
    pub(super) fn objects_mut(&mut self) -> Vec<&mut Id> {
        match self {
            Self::Read { from: one, .. }
            | Self::Write { to: one, .. }
            | Self::Fill { to: one, .. }
            | Self::Map { region: one, .. }
            | Self::MapBeside { region: one, .. } => vec![&mut one.of],
            Self::Copy { from, to } => vec![&mut from.of, &mut to.of],
            Self::NativeCopy { from, to } => vec![from, to],
            Self::Migrate { objects, .. } => objects.iter_mut().collect(),
            Self::MigrateSvm { pointer: id, .. }
            | Self::Launch { kernel: id, .. }
            | Self::Task { kernel: id }
            | Self::Replay { list: id, .. } => {
                vec![id]
            }
            Self::Unmap { .. } | Self::Marker | Self::Barrier | Self::Free(_) => vec![],
        }
    }
}

impl Maker {
    pub(super) fn enqueue(&mut self, op: Op) -> Made<Id> {
        let queue = self.queue()?;
        self.enqueue_on(queue, op)
    }

    pub(super) fn enqueue_on(&mut self, queue: Id, op: Op) -> Made<Id> {
        let (blocking, event) =
            (op.can_block() && self.choose("blocking", &[false, true]), self.choose("event", &[false, true]));
        let mut after = Vec::new();
        if !matches!(op, Op::Marker | Op::Barrier) || self.takes_listed_marker(queue) {
            // The first command after a gate waits for it. Later ones may, and some wait for what they need not.
            let gate = self
                .model()
                .order
                .shut()
                .filter(|&gate| self.model().context_of(gate) == Ok(self.state.context));
            after.extend(gate.filter(|&gate| gate + 1 == self.model().next_id() || self.rng.chance(0.15)));
            while after.len() < 3 && self.rng.chance(if op == Op::Marker { 0.5 } else { 0.12 }) {
                after.push(self.any(is_event)?);
            }
        }
        self.add(Call::Enqueue(Command { id: 0, queue, op, after, blocking, event }))
    }

    /// Enqueues a command, and may then read what it wrote.
    pub(super) fn enqueue_and_look(&mut self, op: Op, written: Id) -> Made {
        self.enqueue(op)?;
        self.maybe_look(written);
        Some(())
    }

    /// The look may be through any object that has the same bytes.
    pub(super) fn maybe_look(&mut self, written: Id) {
        if self.rng.chance(self.curiosity) {
            self.or_nothing(|it| {
                let store = it.model().view(written).ok()?.store;
                let id = it.any(memory(|view| view.store == store))?;
                it.look_at(id)
            });
        }
    }

    pub(super) fn look_at(&mut self, id: Id) -> Made {
        self.enqueue(Op::Read { from: self.model().view(id).ok()?.whole(id), padded: false }).map(drop)
    }

    fn run(&mut self, id: Id, len: Option<usize>) -> Made<Region> {
        let whole = self.model().view(id).ok()?.len;
        let len = len.unwrap_or_else(|| self.choose("run", &[whole, whole / 2, 64, 64, 16, 5]));
        let first = self.choose("first", &[0, 0, 64, 3, 512, whole]).min(whole.checked_sub(len)?);
        Some(Region::run(id, first, len))
    }

    /// A part of an object, of `size` if that is given.
    pub(super) fn region(&mut self, id: Id, is_rectangle: bool, size: Option<[usize; 3]>) -> Made<Region> {
        let (size, origin, pitches) = match self.model().view(id).ok()?.kind {
            Kind::Image { size: whole, .. } => {
                let part = self.choose("pixels", &[whole, whole, [2, 2, 2], [3, 1, 1], [whole[0], 2, 1]]);
                let size = size.unwrap_or([0, 1, 2].map(|dim| part[dim].min(whole[dim])));
                let origin = self.choose("pixel", &[[0; 3], [1, 0, 0], [0, 1, 1], [2, 2, 1]]);
                (size, [0, 1, 2].map(|dim| origin[dim].min(whole[dim].saturating_sub(size[dim]))), None)
            }
            Kind::Buffer { .. } if is_rectangle => (
                size.unwrap_or_else(|| self.choose("box", &[[8, 2, 1], [8, 3, 1], [5, 2, 2], [16, 2, 2]])),
                self.choose("corner", &[[0; 3], [3, 0, 0], [0, 1, 0], [0, 0, 1]]),
                self.choose_among(
                    "pitches",
                    &[[16, 64], [32, 128], [32, 256]],
                    &[(Stories, [0, 0]), (Stories, [16, 0])],
                ),
            ),
            _ => return self.run(id, size.map(|size| size[0])),
        };
        Some(Region { of: id, origin, size, pitches })
    }

    fn any_region(&mut self, may_be_rectangle: bool) -> Made<Region> {
        let id = self.memory(|_| true)?;
        self.region_of(id, may_be_rectangle)
    }

    pub(super) fn region_of(&mut self, id: Id, may_be_rectangle: bool) -> Made<Region> {
        let is_rectangle =
            may_be_rectangle && self.has(Rectangles) && self.choose("rectangle", &[false, true]);
        self.region(id, is_rectangle, None)
    }

    pub(super) fn read(&mut self) -> Made {
        let op = Op::Read { from: self.any_region(true)?, padded: self.choose("padded", &[false, true]) };
        self.enqueue(op).map(drop)
    }

    pub(super) fn write(&mut self) -> Made {
        let (to, padded, seed) = (self.any_region(true)?, self.choose("padded", &[false, true]), self.seed());
        self.enqueue_and_look(Op::Write { to, padded, seed }, to.of)
    }

    /// A copy, and what it writes.
    pub(super) fn a_copy(&mut self) -> Made<(Op, Id)> {
        let from = self.any_region(true)?;
        let source = self.model().view(from.of).ok()?;
        let id =
            self.memory(|view| view.sharing().map(Sharing::is_usm) == source.sharing().map(Sharing::is_usm))?;
        self.copy_to(from, id).map(|op| (op, id))
    }

    pub(super) fn copy_to(&mut self, from: Region, id: Id) -> Made<Op> {
        let (from, to) = match (self.model().view(from.of).ok()?.kind, self.model().view(id).ok()?.kind) {
            (Kind::Image { pixel, .. }, Kind::Buffer { .. }) => {
                let to = self.run(id, Some(pixel * from.size.iter().product::<usize>()))?;
                // A driver that takes the offset for pixels is to give wrong bytes, and not to spoil its heap.
                let most = (self.model().view(id).ok()?.len - to.size[0]) / pixel;
                (from, Region::run(id, to.origin[0].min(most), to.size[0]))
            }
            (Kind::Buffer { .. }, Kind::Image { pixel, .. }) => {
                let to = self.region(id, false, None)?;
                (self.run(from.of, Some(pixel * to.size.iter().product::<usize>()))?, to)
            }
            _ => (from, self.region(id, from.pitches.is_some(), Some(from.size))?),
        };
        Some(Op::Copy { from, to })
    }

    pub(super) fn copy(&mut self) -> Made {
        self.a_copy().and_then(|(op, written)| self.enqueue_and_look(op, written))
    }

    pub(super) fn a_fill(&mut self) -> Made<(Op, Id)> {
        let to = self.any_region(false)?;
        self.fill_of(to).map(|op| (op, to.of))
    }

    pub(super) fn fill_of(&mut self, to: Region) -> Made<Op> {
        let pattern = match self.model().view(to.of).ok()?.kind {
            Kind::Image { pixel, .. } => pixel,
            _ => self.choose("pattern", &[1, 2, 4, 16, 64]),
        };
        Some(Op::Fill { to, pattern, seed: self.choose("colour", &[0, 1, 2, 3, 4]) })
    }

    pub(super) fn fill(&mut self) -> Made {
        self.a_fill().and_then(|(op, written)| self.enqueue_and_look(op, written))
    }

    pub(super) fn map(&mut self) -> Made {
        let purpose = self.choose("purpose", &Purpose::ALL);
        let region = self.any_region(false)?;
        let map = self.enqueue(Op::Map { region, purpose })?;
        if self.rng.chance(0.5) {
            self.or_nothing(|it| it.unmap_this(map).map(|()| it.maybe_look(region.of)));
        }
        Some(())
    }

    pub(super) fn unmap(&mut self) -> Made {
        let maps = Some(self.model().mappings()).filter(|maps| !maps.is_empty())?;
        let map = self.rng.pick(&maps);
        self.unmap_this(map)
    }

    pub(super) fn unmap_this(&mut self, map: Id) -> Made {
        let context = self.model().context_of(self.model().mapped_region(map)?.of).ok()?;
        let current = std::mem::replace(&mut self.state.context, context);
        let queue = match self.any(is_queue) {
            Some(queue) => queue,
            None => self.make(Thing::Queue { context, device: 0, kind: QueueKind::InOrder })?,
        };
        self.state.context = current;
        let (seed, event) = (self.seed(), self.rng.chance(0.5));
        self.add(bare(queue, Op::Unmap { map, seed }, event)).map(drop)
    }

    pub(super) fn migrate(&mut self) -> Made {
        let mut objects = vec![self.memory(|view| view.sharing().is_none())?];
        objects.extend(self.any(memory(|view| view.sharing().is_none())).filter(|id| !objects.contains(id)));
        let (to_host, discards) = (self.choose("to host", &[false, true]), self.rng.chance(0.15));
        self.enqueue(Op::Migrate { objects, to_host, discards }).map(drop)
    }

    pub(super) fn native_copy(&mut self) -> Made {
        let (from, to) = (self.memory(|view| view.is_buffer())?, self.memory(|view| view.is_buffer())?);
        self.enqueue_and_look(Op::NativeCopy { from, to }, to)
    }

    pub(super) fn touch(&mut self) -> Made {
        let id = self.memory(|view| view.sharing().is_some())?;
        let region = self.run(id, None)?;
        let call = if self.rng.chance(0.5) { Call::Load(region) } else { Call::Store(region, self.seed()) };
        self.add(call).map(drop)
    }

    fn earlier(&self) -> Vec<Op> {
        let op =
            |call: &Call| if let Call::Enqueue(command) = call { Some(command.op.clone()) } else { None };
        self.state.calls.iter().filter_map(op).filter(|op| !op.clone().objects_mut().is_empty()).collect()
    }

    /// Repeats a command, perhaps on another object.
    pub(super) fn again(&mut self) -> Made {
        let earlier = Some(self.earlier()).filter(|earlier| !earlier.is_empty())?;
        let mut op = self.rng.pick(&earlier);
        let last = op.objects_mut().pop()?;
        if self.model().view(*last).is_ok() && self.rng.chance(0.3) {
            *last = self.any(memory(|_| true))?;
        }
        let written = *last;
        self.enqueue_and_look(op, written)
    }

    /// Repeats the last command that named `old`, or sets and launches what it was an argument of.
    pub(super) fn again_with(&mut self, old: Id, new: Id) -> Made {
        if self.rng.chance(0.7) && self.or_nothing(|it| it.launch_with(old, new)).is_some() {
            return Some(());
        }
        let mut op =
            self.earlier().into_iter().rfind(|op| op.clone().objects_mut().contains(&&mut { old }))?;
        op.objects_mut().into_iter().filter(|id| **id == old).for_each(|id| *id = new);
        self.enqueue_and_look(op, new)
    }

    pub(super) fn marker(&mut self) -> Made {
        let op = self.rng.pick(&[Op::Marker, Op::Barrier]);
        self.enqueue(op).map(drop)
    }

    pub(super) fn gate(&mut self) -> Made {
        let (queue, _) = (self.queue()?, self.memory(|_| true)?);
        self.make(Thing::Gate { context: self.state.context })?;
        let first = self.rng.pick(&[Self::write, Self::write, Self::again, Self::marker]);
        self.state.recent.push(queue);
        first(self)
    }

    pub(super) fn open(&mut self) -> Made {
        while let gates @ [_, _, ..] = self.state.model.order.gates() {
            let gate = self.rng.pick(gates);
            self.add(Call::Complete(gate))?;
        }
        self.add(Call::Open(self.model().order.shut()?)).map(drop)
    }

    pub(super) fn wait(&mut self) -> Made {
        let call = match self.rng.below(4) {
            0 => Call::Flush(self.any(is_queue)?),
            1 => Call::Finish(self.any(is_queue)?),
            count => {
                let is_command = |object: &Object| matches!(object, Object::Event { queue: Some(_), .. });
                Call::Wait((1..count).map(|_| self.any(is_command)).collect::<Made<_>>()?)
            }
        };
        self.add(call).map(drop)
    }
}
