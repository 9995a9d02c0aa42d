//! The same deed or object with one part changed.

use super::{
    super::{Made, Maker, objects::is_queue},
    deed::Deed,
};
use crate::generated::{features::Feature::*, program::*};

impl Maker {
    /// It may not be legal.
    pub(super) fn varied(&mut self, old: &Deed) -> Made<Deed> {
        let mut deed = Deed { list: None, ..old.clone() };
        if self.rng.chance(if old.list.is_some() { 0.4 } else { 0.1 }) {
            return Some(Deed { queue: self.other(&old.queue, &self.all(is_queue))?, ..old.clone() });
        }
        let part = self.rng.below(4);
        match &mut deed.op {
            Op::Read { padded, .. } | Op::Write { padded, .. } if part == 0 => *padded ^= true,
            Op::Write { seed, .. } if part == 1 => *seed = self.seed(),
            Op::Fill { seed, .. } if part == 0 => *seed = self.other(seed, &[0, 1, 2, 3, 4])?,
            Op::Fill { pattern, .. } if part == 1 => *pattern = self.other(pattern, &[1, 2, 4, 16, 64])?,
            Op::Fill { to, seed, .. } if part == 2 => {
                (*to, *seed) = (self.varied_region(*to)?, self.other(seed, &[0, 1, 2, 3, 4])?);
            }
            Op::Map { purpose, .. } if part < 2 => {
                *purpose = self.other(purpose, &Purpose::ALL)?;
            }
            Op::Read { from: region, .. }
            | Op::Write { to: region, .. }
            | Op::Fill { to: region, .. }
            | Op::Map { region, .. } => *region = self.varied_region(*region)?,
            Op::Copy { from, to } => {
                let (changed, other) = if part < 2 { (from, to) } else { (to, from) };
                let was_alike = changed.size == other.size;
                *changed = self.varied_region(*changed)?;
                other.size = if was_alike { changed.size } else { other.size };
            }
            Op::Launch { grid, .. } if part < 2 => *grid = self.varied_grid(*grid),
            _ => {
                let index = self.rng.below(old.arguments.len().max(1));
                deed.arguments[index] = self.other_value(old.kernel()?, index, old.arguments[index])?;
            }
        }
        (deed.op != old.op || deed.arguments != old.arguments).then_some(deed)
    }

    fn varied_region(&mut self, old: Region) -> Made<Region> {
        self.habits.retain(|what, _| {
            !["run", "first", "pixels", "pixel", "box", "corner", "pitches"].contains(what)
        });
        let is_size_kept = self.rng.chance(0.6);
        let new = self.region(old.of, old.pitches.is_some(), is_size_kept.then_some(old.size))?;
        Some(match () {
            () if !is_size_kept => Region { size: new.size, ..old },
            () if new.pitches != old.pitches && self.rng.chance(0.6) => {
                Region { pitches: new.pitches, ..old }
            }
            () => Region { origin: new.origin, ..old },
        })
    }

    pub(super) fn varied_grid(&mut self, old: Grid) -> Grid {
        self.habits.retain(|what, _| !["offset", "global", "local"].contains(what));
        let new = self.grid();
        match self.rng.below(3) {
            _ if new.dims != old.dims => new,
            0 => Grid { offset: new.offset, ..old },
            1 => Grid { global: new.global, ..old },
            _ => Grid { local: new.local, ..old },
        }
    }

    /// Mostly of another kind, where the parameter takes several.
    pub(super) fn other_value(&mut self, kernel: Id, index: usize, old: Value) -> Made<Value> {
        let param = self.kernel_state(kernel)?.function.params()[index];
        let kind = |it: &Self, value: Value| {
            value.object().map(|id| {
                it.model()
                    .view(id)
                    .ok()
                    .map(|view| (view.parent.is_some(), view.sharing().map(Sharing::is_usm)))
            })
        };
        let unlike = |it: &mut Self| it.value(param).filter(|&new| kind(it, new) != kind(it, old));
        self.perhaps(0.7, |it| it.insist(unlike))
            .or_else(|| self.insist(|it| it.value(param).filter(|&new| new != old)))
    }

    /// Makes an object again, with other contents.
    pub(super) fn make_anew(&mut self, mut thing: Thing) -> Made<Id> {
        if let Some(seed) = thing.seed_mut() {
            *seed = seed.wrapping_add(self.rng.range(1..=255) as u8);
        }
        self.make_filled(thing)
    }

    /// It may not be legal.
    pub(super) fn varied_thing(&mut self, mut thing: Thing) -> Made<Thing> {
        let part = self.rng.below(4);
        self.habits.retain(|what, _| !["length", "backing"].contains(what));
        match &mut thing {
            Thing::Queue { device, .. } if self.has(Halves) && part > 0 => *device ^= 1,
            Thing::Queue { kind, .. } if self.has(Profiling) => {
                *kind = self.other(kind, &[QueueKind::InOrder, QueueKind::Profiling])?;
            }
            Thing::Buffer { access, .. } | Thing::SubBuffer { access, .. } if part == 0 => {
                *access = self.other(access, &[Access::ReadWrite, Access::ReadOnly, Access::WriteOnly])?;
            }
            Thing::Buffer { host, .. } | Thing::SubBuffer { host, .. } if part == 1 => {
                *host =
                    self.other(host, &[HostAccess::ReadWrite, HostAccess::ReadOnly, HostAccess::WriteOnly])?;
            }
            Thing::Buffer { len, .. } | Thing::Pointer { len, .. } if part >= 2 && self.rng.chance(0.7) => {
                *len = self.len()
            }
            Thing::SubBuffer { origin, .. } if part == 2 => *origin ^= ALIGNMENT,
            Thing::SubBuffer { len, .. } => *len = self.other(len, &[128, 256, 512])?,
            Thing::Image { signed, .. } if part == 0 => *signed ^= true,
            Thing::Image { channel, .. } if part == 1 => *channel = self.other(channel, &[1, 2, 4])?,
            Thing::Image { size, .. } if part == 2 => match self.rng.below(3) {
                2 => size.swap(0, 1),
                dim => size[dim] = self.other(&size[dim], &[4, 8, 16])?,
            },
            Thing::Buffer { backing, .. } | Thing::Image { backing, .. } => *backing = self.backing()?,
            Thing::Pointer { kind, .. } if kind.is_usm() => {
                *kind = self.other(kind, &[Sharing::UsmHost, Sharing::UsmDevice, Sharing::UsmShared])?;
            }
            Thing::Sampler { normalized, .. } if part == 0 => *normalized ^= true,
            Thing::Sampler { linear, .. } if part == 1 => *linear ^= true,
            Thing::Sampler { edge, .. } => {
                *edge = self.other(edge, &[Edge::Border, Edge::Nearest, Edge::Repeat])?
            }
            Thing::Pipe { doubled, .. } => *doubled ^= true,

            _ => return None,
        }
        Some(thing)
    }
}
