//! Deeds: commands with all that it takes to do them again, and how they are planned.

use super::super::{Made, Maker, kernels::is_program, objects::memory};
use crate::generated::{
    features::Feature::*,
    kernels::Function,
    model::{Kernel, Kind, Object, View},
    program::*,
};

#[derive(Clone, PartialEq)]
pub(super) struct Deed {
    pub queue: Id,
    pub op: Op,
    /// Those of a launch.
    pub arguments: Vec<Value>,
    /// The command buffer that holds it.
    pub list: Option<Id>,
}

impl Deed {
    pub fn of(queue: Id, op: Op) -> Self {
        Self { queue, op, arguments: vec![], list: None }
    }

    pub fn kernel(&self) -> Option<Id> {
        if let Op::Launch { kernel, .. } | Op::Task { kernel } = self.op { Some(kernel) } else { None }
    }

    /// The objects that it works on, beginning with the one that it writes, if any.
    pub fn operands(&self) -> Vec<Id> {
        match self.kernel() {
            Some(_) => self.arguments.iter().filter_map(|value| value.object()).collect(),
            None => self.op.clone().objects_mut().into_iter().rev().map(|id| *id).collect(),
        }
    }

    /// The same with another object in the place of one.
    pub fn with(&self, old: Id, new: Id) -> Self {
        let mut deed = Self { list: None, ..self.clone() };
        let arguments = deed.arguments.iter_mut().filter_map(|value| match value {
            Value::Object(id) | Value::Pointer(id, _) => Some(id),
            _ => None,
        });
        let named = deed.op.objects_mut().into_iter().chain(arguments).chain([&mut deed.queue]);
        named.filter(|id| **id == old).for_each(|id| *id = new);
        deed
    }
}

impl Maker {
    /// Plans and does a command that reads or writes this memory.
    pub(super) fn deed(&mut self, id: Id, writes: bool) -> Made<Deed> {
        self.insist(|it| it.plan(id, writes).and_then(|deed| it.first_time(deed)))
    }

    pub(super) fn plan(&mut self, id: Id, writes: bool) -> Made<Deed> {
        let ways = [
            Stories,
            Stories,
            Copies,
            Copies,
            Maps,
            Maps,
            Kernels,
            Kernels,
            Kernels,
            NativeKernels,
            Fills,
            Fills,
        ];
        let ways = Vec::from_iter(ways.into_iter().filter(|&way| self.has(way) && (writes || way != Fills)));
        let way = self.rng.pick(&ways);
        // What one deed changes, the next is to see.
        if self.rng.chance(0.5) {
            self.habits.extend([("run", 0), ("pixels", 0)]);
        }
        let op = match way {
            Kernels => return self.plan_launch(id, writes),
            Copies | NativeKernels => {
                let partner = self.partner(id)?;
                let (from, to) = if writes { (partner, id) } else { (id, partner) };
                match way {
                    Copies => self.region_of(from, true).and_then(|from| self.copy_to(from, to))?,
                    _ => Op::NativeCopy { from, to },
                }
            }
            Fills => self.region_of(id, false).and_then(|to| self.fill_of(to))?,
            Maps => {
                let written = self.rng.pick(&[Purpose::Write, Purpose::Both, Purpose::Replace]);
                Op::Map {
                    region: self.region_of(id, false)?,
                    purpose: if writes { written } else { Purpose::Read },
                }
            }
            _ => {
                let (region, padded) = (self.region_of(id, true)?, self.rng.chance(0.3));
                if writes {
                    Op::Write { to: region, padded, seed: self.seed() }
                } else {
                    Op::Read { from: region, padded }
                }
            }
        };
        Some(Deed::of(self.queue()?, op))
    }

    /// Other memory to copy from or to: a twin, a buffer, or any.
    fn partner(&mut self, id: Id) -> Made<Id> {
        let view = self.model().view(id).ok()?;
        let usm = |view: &View| view.sharing().map(Sharing::is_usm);
        match self
            .perhaps(0.6, |it| it.any(memory(|other| other.store != view.store && usm(other) == usm(&view))))
        {
            Some(other) => Some(other),
            None if view.sharing().is_none() && self.rng.chance(0.5) => self.new_buffer(),
            None => self.thing(id).and_then(|thing| self.make_anew(thing)),
        }
    }

    fn plan_launch(&mut self, id: Id, writes: bool) -> Made<Deed> {
        use Function::*;
        let function = match (self.model().view(id).ok()?.kind, writes) {
            _ if self.state.context != CONTEXT => {
                if writes {
                    Bump
                } else {
                    Add
                }
            }
            (Kind::Image { kind: ImageKind::OfBuffer, .. }, _) => (!writes).then_some(Scan)?,
            (Kind::Image { .. }, _) => {
                if writes {
                    Paint
                } else {
                    Sample
                }
            }
            (_, true) => self.rng.pick(&[Bump, Bump, Add, Place, Gather]),
            _ => {
                self.choose_among("reader", &[Add, Add, LookUp], &[(Groups, Reverse), (Addresses, Follow)])?
            }
        };
        self.plan_call(function, usize::from(!writes), id)
    }

    /// A launch that has an object as this argument.
    pub(super) fn plan_call(&mut self, function: Function, index: usize, id: Id) -> Made<Deed> {
        let is_one = |object: &Object| matches!(object, Object::Kernel(it) if it.function == function);
        let kernel = self.perhaps(0.9, |it| it.any(is_one)).or_else(|| {
            let program = self.any(is_program)?;
            self.make(Thing::Kernel { program, function })
        })?;
        let is_pointer = self.model().view(id).is_ok_and(|view| view.sharing().is_some());
        let value =
            if is_pointer { Value::Pointer(id, self.rng.pick(&[0, 0, 0, 16])) } else { Value::Object(id) };
        self.plan_with(kernel, Some((index, value)))
    }

    /// A launch of this kernel, mostly with the arguments that it has.
    pub(super) fn plan_with(&mut self, kernel: Id, given: Option<(usize, Value)>) -> Made<Deed> {
        let state = self.kernel_state(kernel)?;
        let mut arguments = Vec::new();
        for (index, (&param, old)) in state.function.params().iter().zip(state.arguments).enumerate() {
            let store =
                |it: &Self, value: Value| it.model().view(value.object()?).ok().map(|view| view.store);
            let others = arguments.iter().copied().chain(given.map(|it| it.1));
            let taken = Vec::from_iter(others.filter_map(|value| store(self, value)));
            let fits = |it: &Self, value: Value| {
                value.object().is_none_or(|id| it.model().object(id).is_ok())
                    && store(it, value).is_none_or(|store| !taken.contains(&store))
            };
            let value = match (given, old) {
                (Some((at, value)), _) if at == index => value,
                (_, Some(old)) if fits(self, old) && self.rng.chance(0.7) => old,
                _ => self
                    .insist(|it| it.value(param).filter(|&value| fits(it, value)))
                    .or_else(|| self.new_buffer().map(Value::Object))?,
            };
            arguments.push(value);
        }
        let op = self.launch_op(kernel)?;
        Some(Deed { queue: self.queue()?, op, arguments, list: None })
    }

    /// A deed that could be done now.
    pub(super) fn legal(&mut self, plan: impl Fn(&mut Self) -> Made<Deed>) -> Made<Deed> {
        self.insist(|it| {
            let (deed, before) = (plan(it)?, it.state.clone());
            it.begin(&deed, vec![], false)?;
            it.state = before;
            Some(deed)
        })
    }

    /// The same launch of another kernel object for the same function.
    pub(super) fn with_twin_kernel(&mut self, deed: &Deed) -> Made<Deed> {
        let kernel = deed.kernel()?;
        let Kernel { program, function, .. } = self.kernel_state(kernel)?;
        Some(deed.with(kernel, self.make(Thing::Kernel { program, function })?))
    }
}
