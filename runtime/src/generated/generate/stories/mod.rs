//! Stories: histories that are told on purpose. Each is one shape, such as "use, change, use again", which chance
//! fills with any objects and commands. So few programs are needed to try a shape on every kind of thing.

mod arguments;
mod deed;
mod events;
mod memory;
mod perform;
mod programs;
mod successors;
mod vary;

use super::{Made, Maker, Weighted};
use crate::generated::{features::Feature::*, program::*};

pub(super) const STORIES: &[Weighted] = &[
    (Maker::revisit, 10, &[Revisits]),
    (Maker::detour, 10, &[Detours]),
    (Maker::amend, 30, &[Amendments]),
    (Maker::succeed, 10, &[Successors]),
    (Maker::relay, 10, &[Relays]),
    (Maker::rebuild, 100, &[Rebuilds]),
    (Maker::move_house, 100, &[Moves]),
];

impl Maker {
    pub(super) fn set_the_scene(&mut self) {
        if self.has(Halves) {
            self.change_context();
            self.new_queue();
        }
        if self.has(Builds) {
            self.make(Thing::Program {
                context: self.state.context,
                salt: 1,
                linked: false,
                text: Text::Defined,
            });
        }
        if self.has(Relays) && self.has(OutOfOrder) && self.rng.chance(0.7) {
            self.make(Thing::Queue { context: self.state.context, device: 0, kind: QueueKind::OutOfOrder });
        }
        for _ in 0..if self.has(Queues) { 2 } else { 1 } {
            self.new_queue();
        }
    }

    /// Takes a step by chance. The story goes on whether or not it can be made.
    fn perhaps<T>(&mut self, probability: f64, step: impl FnOnce(&mut Self) -> Made<T>) -> Made<T> {
        self.rng.chance(probability).then(|| self.or_nothing(step)).flatten()
    }

    /// Tries a step a few times.
    fn insist<T>(&mut self, step: impl Fn(&mut Self) -> Made<T>) -> Made<T> {
        (0..6).find_map(|_| self.or_nothing(&step))
    }

    /// One of `pool` other than `old`.
    fn other<T: Clone + PartialEq>(&mut self, old: &T, pool: &[T]) -> Made<T> {
        self.one_of(&Vec::from_iter(pool.iter().filter(|it| *it != old).cloned()))
    }

    fn one_of<T: Clone>(&mut self, pool: &[T]) -> Made<T> {
        (!pool.is_empty()).then(|| self.rng.pick(pool))
    }

    fn ask_about(&mut self, id: Id) {
        if self.has(Queries) {
            self.perhaps(0.7, |it| it.add(Call::Ask(id)));
        }
    }

    fn watch_this(&mut self, id: Id) {
        while self.has(Callbacks) && self.perhaps(0.5, |it| it.add(Call::Watch(id))).is_some() {}
    }
}
