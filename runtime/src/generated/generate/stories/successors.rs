//! Use an object, release it or not, make one just like it, and use that in the same way.

use super::{
    super::{
        Made, Maker,
        objects::{is_queue, memory},
    },
    deed::Deed,
};
use crate::generated::{
    features::Feature::*,
    kernels::{Function, Param},
    model::{Kind, Object, View},
    program::*,
};

impl Maker {
    pub(super) fn succeed(&mut self) -> Made {
        let mut old = match self.rng.below(10) {
            _ if self.has(Unified) => self.new_pointer()?,
            _ if self.has(Pipes) && self.rng.chance(0.7) => self.value(Param::Pipe)?.object()?,
            0..3 if self.has(Images) && self.has(Kernels) => self.value(Param::Sampler)?.object()?,
            0..3 if self.has(Profiling) || self.has(Halves) => self.queue()?,
            3..7 if self.has(Halves) => self.queue()?,
            7 if self.has(Kernels) => self.kernel()?,
            _ => self.subject()?,
        };
        let first = self.thing(old)?;
        for round in 0..self.rng.range(1..=2) {
            let deeds = self.exercise(old);
            self.watch_this(old);
            let is_twin = self.perhaps(0.7, |it| it.discard(old)).is_none();
            let new = self
                .perhaps(if round == 0 { 0.7 } else { 0.3 }, |it| {
                    it.insist(|it| it.varied_thing(it.thing(old)?).and_then(|thing| it.make_anew(thing)))
                })
                .or_else(|| self.make_anew(first.clone()))?;
            self.has(Queries).then(|| self.add(Call::Ask(new)));
            for deed in &deeds {
                let same = deed.with(old, new);
                let redo = |it: &mut Self, deed| it.first_time(deed).map(|deed| it.look_after(&deed));
                self.perhaps(if is_twin { 0.6 } else { 1.0 }, |it| redo(it, same.clone()))
                    .or_else(|| self.insist(|it| it.varied(&same).and_then(|other| redo(it, other))));
                self.drain(&same);
            }
            if is_twin {
                // The elder is not to notice that its twin comes and goes.
                let is_gone = self.perhaps(0.5, |it| it.discard(new)).is_some();
                self.ask_about(old);
                deeds.iter().for_each(|deed| _ = self.or_nothing(|it| it.redo(deed)));
                if is_gone {
                    continue;
                }
            }
            old = new;
        }
        Some(())
    }

    /// Asks about an object, and uses it.
    fn exercise(&mut self, id: Id) -> Vec<Deed> {
        self.ask_about(id);
        let plan = |it: &mut Self| match it.model().object(id).ok()? {
            Object::Queue { .. } => {
                let (memory, writes) = (it.memory(|_| true)?, it.rng.chance(0.5));
                it.plan(memory, writes).map(|deed| Deed { queue: id, ..deed })
            }
            Object::Kernel(_) => it.plan_with(id, None),
            Object::Sampler { .. } => it.plan_call(Function::Sample, 2, id),
            Object::Memory(view) if view.kind == Kind::Pipe => it.plan_call(Function::Put, 0, id),
            _ => {
                let writes = it.rng.chance(0.5);
                it.plan(id, writes)
            }
        };
        (0..self.rng.range(1..=2))
            .filter_map(|_| self.insist(|it| plan(it).and_then(|deed| it.first_time(deed))))
            .collect()
    }

    /// Releases or frees an object in any way, perhaps with what lies over it.
    fn discard(&mut self, id: Id) -> Made {
        let view = self.model().view(id).ok();
        let lies_over = |other: &View| {
            other.parent.is_some_and(|parent| parent.0 == id && other.is_image())
                || other.backing == Backing::Over(id)
        };
        for other in self.all(memory(lies_over)).into_iter().rev() {
            self.release_this(other)?;
        }
        let freed = match view.and_then(|view| view.sharing()) {
            Some(sharing) if sharing.is_usm() => self.perhaps(0.6, |it| it.add(Call::FreeAndWait(id))),
            Some(_) => self.perhaps(0.5, |it| it.enqueue(Op::Free(id))),
            None => None,
        };
        freed.map(drop).or_else(|| self.release_this(id))
    }

    /// Works in a context, releases it with all that is in it, and does the same in another.
    pub(super) fn move_house(&mut self) -> Made {
        let is_new =
            |call: &Call| matches!(call, Call::Make(_, Thing::Context { .. } | Thing::ContextOfPart { .. }));
        (self.model().order.shut().is_none() && !self.state.calls.iter().any(is_new)).then_some(())?;
        let (mut units, mut parts) = (self.rng.pick(&[1, 2]), Vec::new());
        for _ in 0..2 {
            let part = self.has(Parts).then(|| self.make(Thing::Part { units })).flatten();
            let context =
                self.make(part.map_or(Thing::Context { halves: false }, |of| Thing::ContextOfPart { of }))?;
            self.state.context = context;
            let (queue, id) = (self.new_queue()?, self.subject()?);
            [part, Some(context), Some(queue)]
                .into_iter()
                .flatten()
                .try_for_each(|id| self.add(Call::Ask(id)).map(drop))?;
            self.exercise(id).iter().for_each(|deed| self.look_after(deed));
            self.model().mappings().into_iter().try_for_each(|map| self.unmap_this(map))?;
            self.all(is_queue).into_iter().try_for_each(|queue| self.add(Call::Finish(queue)).map(drop))?;
            self.all(|_| true).into_iter().rev().try_for_each(|id| self.add(Call::Release(id)).map(drop))?;
            self.state.context = CONTEXT;
            parts.extend(part);
            parts.iter().for_each(|&part| self.ask_about(part));
            self.perhaps(0.5, |it| it.release_this(part?));
            units = self.rng.pick(&[units, 3 - units, 3 - units]);
        }
        Some(())
    }
}
