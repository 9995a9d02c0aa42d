//! Set an argument to something else and back, in a kernel, its clones, or a command buffer.

use super::{
    super::{Made, Maker},
    deed::Deed,
};
use crate::generated::{features::Feature::*, kernels::Function, program::*};

impl Maker {
    /// A launch that has not been done yet, of a kernel that takes what the program is about.
    pub(super) fn some_launch(&mut self) -> Made<Deed> {
        use Function::*;
        let special =
            [(Images, Sample), (Images, Sample), (Images, Paint), (Pipes, Put), (NullArguments, Add)];
        let mut special = Vec::from_iter(special.into_iter().filter(|it| self.has(it.0)).map(|it| it.1));
        if self.has(Addresses) && self.has(Coarse) {
            special.extend([Follow, Add]);
        }
        let kernel = match special.is_empty() || self.rng.chance(0.2) {
            true => self.kernel()?,
            false => {
                let function = self.rng.pick(&special);
                self.make(Thing::Kernel { program: PROGRAM, function })?
            }
        };
        self.plan_with(kernel, None)
    }

    pub(super) fn detour(&mut self) -> Made {
        for _ in 0..2 {
            self.perhaps(0.7, Self::subject);
        }
        if self.has(Coarse) {
            self.make_filled(Thing::Pointer {
                context: self.state.context,
                kind: Sharing::Coarse,
                len: 1024,
            });
        }
        let first = self.legal(Self::some_launch)?;
        let (kernel, any) = (first.kernel()?, self.rng.below(first.arguments.len()));
        // The first two parameters are nearly always those of memory.
        let index = if self.rng.chance(0.4) { any % 2 } else { any };
        self.set_arguments(&first)?;
        self.ask_about(kernel);
        self.perhaps(0.8, |it| it.perform(&first));
        let (mut clones, mut passed) = (Vec::new(), Vec::new());
        for _ in 0..self.rng.pick(&[1, 1, 2]) {
            let second = self.insist(|it| {
                let mut second = first.clone();
                second.arguments[index] = it.other_value(kernel, index, first.arguments[index])?;
                it.set_arguments(&second).map(|()| second)
            })?;
            self.ask_about(kernel);
            if self.has(Clones) {
                let clone = self.perhaps(0.5, |it| it.make(Thing::Clone { of: kernel }));
                clones.extend(clone.map(|clone| second.with(kernel, clone)));
            }
            self.perhaps(0.6, |it| it.redo(&second));
            self.perhaps(0.25, |it| it.with_twin_kernel(&second).and_then(|twin| it.redo(&twin)));
            self.drain(&second);
            passed.extend(second.arguments[index].object());
        }
        // The last launch must not merely write again what the first has written.
        let written = *first.operands().first()?;
        self.perhaps(0.7, |it| it.deed(written, true));
        for clone in &clones {
            self.perhaps(0.3, |it| it.varied(clone).and_then(|other| it.set_arguments(&other)));
        }
        self.redo(&first)?;
        self.drain(&first);
        for clone in &clones {
            self.or_nothing(|it| it.redo(clone));
        }
        // What is no longer an argument may go.
        for id in passed {
            self.perhaps(0.6, |it| it.release_this(id).and_then(|()| it.redo(&first)));
        }
        Some(())
    }

    /// What a kernel has put into a pipe shows only when another takes it out.
    pub(super) fn drain(&mut self, deed: &Deed) {
        if let Some(&pipe) = deed.operands().first().filter(|_| self.has(Pipes)) {
            let take = |it: &mut Self| it.plan_call(Function::Take, 1, pipe).and_then(|take| it.redo(&take));
            (0..3).all(|_| self.or_nothing(take).is_some());
        }
    }

    /// Updates a recorded launch, and goes back to what it was or was updated to before.
    pub(super) fn amend(&mut self) -> Made {
        self.perhaps(0.6, Self::subject);
        let mut deed = self.legal(Self::some_launch)?;
        let list = self.record_deed(&deed)?;
        deed.list = Some(list);
        self.perhaps(0.7, |it| it.perform(&deed));
        let (index, part) = (self.rng.below(deed.arguments.len()), self.rng.below(5));
        let change_of = |deed: &Deed, part| match (part, &deed.op) {
            (0, Op::Launch { grid, .. }) => Change::Offset(grid.offset.unwrap_or([0; 2])),
            (1, Op::Launch { grid, .. }) => Change::Global(grid.global),
            _ => Change::Argument(index, deed.arguments[index]),
        };
        let mut earlier = vec![change_of(&deed, part)];
        for step in 0..self.rng.range(2..=3) {
            let change = self.insist(|it| {
                let (mut other, part) =
                    (deed.clone(), if it.rng.chance(0.7) { part } else { it.rng.below(5) });
                match (&mut other.op, part) {
                    (Op::Launch { grid, .. }, 0 | 1) => *grid = it.varied_grid(*grid),
                    _ => {
                        other.arguments[index] =
                            it.other_value(deed.kernel()?, index, deed.arguments[index])?
                    }
                }
                let change =
                    if step > 0 && it.rng.chance(0.6) { earlier[step - 1] } else { change_of(&other, part) };
                (change != earlier[step]).then_some(())?;
                it.add(Call::Update { list, command: 0, change }).map(|_| change)
            })?;
            earlier.push(change);
            if let Change::Argument(index, value) = change {
                deed.arguments[index] = value;
            }
            self.perhaps(0.5, |it| it.redo(&deed));
        }
        self.redo(&deed)
    }
}
