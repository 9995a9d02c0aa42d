//! Use some bytes, change them in another way or through another object, and use them again.

use super::{
    super::{Made, Maker, objects::memory},
    deed::Deed,
};
use crate::generated::{features::Feature::*, model::Kind, program::*};

impl Maker {
    pub(super) fn revisit(&mut self) -> Made {
        let (id, writes) = (self.subject()?, self.rng.chance(0.45));
        let first = self.deed(id, writes)?;
        // A ring or a pool of the driver's may wrap round.
        if !matches!(first.op, Op::Map { .. }) && self.rng.chance(0.03) {
            for _ in 0..self.rng.pick(&[4, 8, 16, 33]) {
                self.or_nothing(|it| it.begin(&first, vec![], false));
            }
        }
        for _ in 0..self.rng.range(1..=3) {
            self.or_nothing(|it| it.come_back(id, &first));
        }
        Some(())
    }

    fn come_back(&mut self, id: Id, first: &Deed) -> Made {
        let changes = self.rng.pick(&[0, 0, 1, 1, 1, 1, 1, 2]);
        for _ in 0..changes {
            let changed = if self.rng.chance(0.7) { id } else { self.rng.pick(&first.operands()) };
            self.or_nothing(|it| it.disturb(changed));
        }
        if changes == 0 || self.rng.chance(0.25) {
            let second = self.insist(|it| it.varied(first).and_then(|second| it.first_time(second)))?;
            self.look_after(&second);
            if self.rng.chance(0.6) {
                return Some(());
            }
        }
        self.redo(first)
    }

    /// Memory of the kinds that the program is about.
    pub(super) fn subject(&mut self) -> Made<Id> {
        self.habits.remove("sharing");
        let has_pointers = [Coarse, Fine, Unified].iter().any(|&kind| self.has(kind));
        let has_only_views = self.has(BufferImages) || self.has(PlanesOverBuffers);
        let id = match self.perhaps(0.4, |it| it.any(memory(|_| true))) {
            Some(id) => id,
            None if has_pointers && self.rng.chance(0.85) => self.new_pointer()?,
            None if self.has(Images) && !has_only_views && self.rng.chance(0.85) => self.new_image()?,
            None => self.new_buffer()?,
        };
        self.alias(id)
    }

    /// Any object over the same allocation, perhaps a new one.
    fn alias(&mut self, id: Id) -> Made<Id> {
        let store = self.model().view(id).ok()?.store;
        let new = |it: &mut Self| {
            let ways = [SubBuffers, BufferImages, PlanesOverBuffers, Coarse, Fine];
            let way = it.one_of(&Vec::from_iter(ways.into_iter().filter(|&way| it.has(way))))?;
            let of = it.rng.pick(&it.all(memory(|view| view.store == store)));
            let is_pointer = matches!(it.model().view(of).ok()?.kind, Kind::Pointer(_));
            (is_pointer == matches!(way, Coarse | Fine)).then(|| it.view_of(of, way))?
        };
        let all = self.all(memory(|view| view.store == store));
        let is_new = all.len() < 4 && self.rng.chance(0.5);
        is_new.then(|| self.insist(new)).flatten().or_else(|| self.one_of(&all))
    }

    /// Changes the bytes, or only moves or reads them.
    fn disturb(&mut self, id: Id) -> Made {
        let alias = self.alias(id)?;
        let view = self.model().view(alias).ok()?;
        let migrate = |it: &mut Self| {
            let to_host = it.rng.chance(0.5);
            match view.sharing() {
                Some(_) => {
                    it.has(SvmMigrations).then(|| it.enqueue(Op::MigrateSvm { pointer: alias, to_host }))?
                }
                None => it
                    .has(Migrations)
                    .then(|| it.enqueue(Op::Migrate { objects: vec![alias], to_host, discards: false }))?,
            }
        };
        self.perhaps(0.4, migrate);
        let seed = self.seed();
        if self.perhaps(0.3, |it| it.add(Call::Store(view.whole(alias), seed))).is_none() {
            let writes = self.rng.chance(0.9);
            let deed = self.deed(alias, writes)?;
            if self.rng.chance(0.25) {
                self.look_after(&deed);
            }
        }
        self.perhaps(0.2, migrate);
        self.ask_about(id);
        if alias != id && self.has(Releases) {
            self.perhaps(0.6, |it| it.release_this(alias));
        }
        Some(())
    }
}
