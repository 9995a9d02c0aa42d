//! Draws programs. A move proposes calls, the model says what they lack, and `repair.rs` supplies that in one of
//! several ways. A move that cannot be made legal is taken back.
//!
//! Histories come from small pools, and from choices that tend to fall as they did the last time. So a command is
//! often an earlier one with a part changed, and a new object just like one that was released. Most programs also
//! tell `stories`, which are such histories on purpose.

mod commands;
mod kernels;
mod objects;
mod repair;
mod stories;

use super::{
    features::{self, Feature},
    model::{Model, Object},
    program::*,
};
use harness::base::Rng;
use std::collections::BTreeMap;

/// What a move gives if it cannot be made.
type Made<T = ()> = Option<T>;
type Move = fn(&mut Maker) -> Made;

/// A move, its weight, and the features of which it needs one.
type Weighted = (Move, usize, &'static [Feature]);

const MOVES: &[Weighted] = {
    use Feature::*;
    &[
        (|it| it.new_memory().map(drop), 4, &[]),
        (|it| it.new_view().map(drop), 6, &[SubBuffers, BufferImages, PlanesOverBuffers, Coarse, Fine]),
        (|it| it.new_queue().map(drop), 3, &[Queues, OutOfOrder, Halves]),
        (Maker::change_context, 4, &[Contexts, Halves]),
        (Maker::release, 5, &[Releases]),
        (Maker::remake, 6, &[Releases]),
        (Maker::retain, 2, &[Releases]),
        (Maker::ask, 10, &[Queries]),
        (Maker::watch, 6, &[Callbacks]),
        (Maker::read, 6, &[]),
        (Maker::write, 8, &[]),
        (Maker::again, 10, &[]),
        (Maker::copy, 10, &[Copies]),
        (Maker::fill, 10, &[Fills]),
        (Maker::map, 10, &[Maps]),
        (Maker::unmap, 6, &[Maps]),
        (Maker::migrate, 6, &[Migrations]),
        (Maker::native_copy, 8, &[NativeKernels]),
        (Maker::touch, 6, &[Fine, Unified]),
        (Maker::free, 2, &[Coarse, Fine, Unified]),
        (Maker::marker, 6, &[Markers]),
        (Maker::gate, 8, &[Gates]),
        (Maker::open, 3, &[Gates]),
        (Maker::wait, 4, &[]),
        (Maker::launch, 24, &[Kernels]),
        (Maker::set_one, 6, &[Kernels]),
        (Maker::clone_kernel, 6, &[Clones]),
        (Maker::build, 5, &[Builds]),
        (Maker::record, 6, &[Lists]),
        (Maker::replay, 16, &[Lists]),
        (Maker::update, 16, &[Updates]),
    ]
};

/// The model follows 128 commands, and the end of a program needs some.
const MOST_NUMBERS: Id = 90;

struct Maker {
    rng: Rng,
    features: Vec<Feature>,
    /// How each choice fell the last time, and how likely it is to fall so again.
    habits: BTreeMap<&'static str, usize>,
    constancy: f64,
    /// How likely it is that what a command has written is read at once.
    curiosity: f64,
    state: State,
}

/// All that a failed move must leave as it was.
#[derive(Clone)]
struct State {
    model: Model,
    calls: Vec<Call>,
    /// Where new objects go.
    context: Id,
    /// The objects that were picked or made, the latest last.
    recent: Vec<Id>,
    /// Whether the host is to see a byte that is defined.
    has_read: bool,
}

pub fn generate(number: u64) -> Program {
    let mut rng = Rng::for_case(number, super::TEST);
    let (constancy, curiosity) = (rng.pick(&[0.3, 0.6, 0.8]), rng.pick(&[0.1, 0.4, 0.8]));
    let len = rng.range(20..=60);
    let state =
        State { model: Model::new(), calls: vec![], context: CONTEXT, recent: vec![], has_read: false };
    let features = features::draw(number);
    let mut maker = Maker { rng, features, habits: BTreeMap::new(), constancy, curiosity, state };
    let [moves, stories] = [MOVES, stories::STORIES].map(|table| maker.open_moves(table));
    if !stories.is_empty() {
        maker.set_the_scene();
    }
    for _ in 0..3 * len {
        if maker.state.calls.len() < len {
            let is_story =
                !stories.is_empty() && maker.rng.chance(if maker.state.calls.len() < 8 { 0.9 } else { 0.4 });
            let step = maker.rng.pick(if is_story { &stories } else { &moves });
            (0..3).find_map(|_| {
                maker.or_nothing(|it| step(it).filter(|()| it.model().next_id() < MOST_NUMBERS))
            });
        }
    }
    maker.end();
    Program { features: maker.features, calls: maker.state.calls }
}

impl Maker {
    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Each move of a table that the program's features allow, as often as its weight says.
    fn open_moves(&self, table: &[Weighted]) -> Vec<Move> {
        let is_open = |needs: &[Feature]| needs.is_empty() || needs.iter().any(|&feature| self.has(feature));
        let open = table.iter().filter(|entry| is_open(entry.2));
        open.flat_map(|&(step, weight, _)| std::iter::repeat_n(step, weight)).collect()
    }

    fn model(&self) -> &Model {
        &self.state.model
    }

    fn or_nothing<T>(&mut self, step: impl FnOnce(&mut Self) -> Made<T>) -> Made<T> {
        let before = self.state.clone();
        let made = step(self);
        if made.is_none() {
            self.state = before;
        }
        made
    }

    /// One of `pool`, and often the one that was last chosen for `what`.
    fn choose<T: Clone>(&mut self, what: &'static str, pool: &[T]) -> T {
        let last = self.habits.get(what).copied().filter(|&last| last < pool.len());
        let index =
            last.filter(|_| self.rng.chance(self.constancy)).unwrap_or_else(|| self.rng.below(pool.len()));
        self.habits.insert(what, index);
        pool[index].clone()
    }

    /// One of the values whose feature the program has.
    fn choose_among<T: Clone>(
        &mut self,
        what: &'static str,
        always: &[T],
        further: &[(Feature, T)],
    ) -> Made<T> {
        let further = further.iter().filter(|entry| self.has(entry.0)).map(|entry| &entry.1);
        let pool = Vec::from_iter(always.iter().chain(further).cloned());
        (!pool.is_empty()).then(|| self.choose(what, &pool))
    }

    /// The live objects of the current context that fit.
    fn all(&self, fits: impl Fn(&Object) -> bool) -> Vec<Id> {
        let here = self.model().objects().filter(|entry| entry.1 == self.state.context && fits(entry.2));
        here.map(|entry| entry.0).collect()
    }

    /// One of them, and often the one that was used last.
    fn any(&mut self, fits: impl Fn(&Object) -> bool) -> Made<Id> {
        let all = Some(self.all(fits)).filter(|all| !all.is_empty())?;
        let latest = self.state.recent.iter().rev().copied().find(|id| all.contains(id));
        let id =
            latest.filter(|_| self.rng.chance(self.constancy / 2.0)).unwrap_or_else(|| self.rng.pick(&all));
        self.state.recent.push(id);
        Some(id)
    }

    /// Reads every object that can still be read, and waits for all.
    fn end(&mut self) {
        self.or_nothing(Self::open);
        for map in self.model().mappings() {
            self.or_nothing(|it| it.unmap_this(map));
        }
        let memory = self.model().objects().filter(|entry| matches!(entry.2, Object::Memory(_)));
        for (id, context) in Vec::from_iter(memory.map(|entry| (entry.0, entry.1))) {
            self.state.context = context;
            self.or_nothing(|it| it.look_at(id));
        }
        while !self.state.has_read {
            self.or_nothing(|it| it.new_buffer().and_then(|id| it.look_at(id)));
        }
        while let Err(lack) = self.model().may_end() {
            self.supply(lack, None).expect("the end of a program can always be made legal");
        }
    }
}
