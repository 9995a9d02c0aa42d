//! Build a program, build it or one like it with another salt, and go back to the first.

use super::{
    super::{Made, Maker},
    deed::Deed,
};
use crate::generated::{features::Feature::*, kernels::Function, model::Stage, program::*};

/// How the next salt gets into a program.
#[derive(Clone, Copy, PartialEq)]
enum Plot {
    Rebuild,
    Recompile,
    Successor,
    Twin,
}

impl Maker {
    pub(super) fn rebuild(&mut self) -> Made {
        (self.builds() == 0).then_some(())?;
        if !self.has(Variables) && self.rng.chance(0.12) {
            return self.relink();
        }
        let plot = match self.has(Variables) {
            true => self.rng.pick(&[Plot::Successor, Plot::Twin, Plot::Twin]),
            false => self.rng.pick(&[
                Plot::Rebuild,
                Plot::Rebuild,
                Plot::Recompile,
                Plot::Recompile,
                Plot::Successor,
                Plot::Twin,
            ]),
        };
        let (text, linked) = match plot {
            _ if self.has(Variables) => (Text::Counting, false),
            Plot::Rebuild => (Text::Defined, false),
            Plot::Recompile => (self.rng.pick(&[Text::Defined, Text::Included]), false),
            _ => self.rng.pick(&[
                (Text::Defined, false),
                (Text::Defined, false),
                (Text::Spelt, false),
                (Text::Included, true),
            ]),
        };
        let first = self.rng.pick(&[1, 2, 3]);
        let second = if text == Text::Counting && self.rng.chance(0.7) {
            first
        } else {
            self.other(&first, &[1, 2, 3])?
        };
        let rounds = if matches!(plot, Plot::Rebuild | Plot::Recompile) { self.rng.range(2..=3) } else { 2 };
        let (context, is_reloaded) = (self.state.context, self.rng.chance(0.3));
        let (mut last, mut deeds) = (None, Vec::new());
        for (round, salt) in [first, second, first].into_iter().take(rounds).enumerate() {
            let source = match (last, plot) {
                (Some(program), Plot::Rebuild | Plot::Recompile) => self.build_again(program, salt)?,
                (_, Plot::Recompile) => self.make(Thing::Compiled { context, salt, text })?,
                _ => {
                    if let (Some(program), Plot::Successor) = (last, plot) {
                        self.release_kernels_of(program).and_then(|()| self.release_this(program))?;
                    }
                    self.make(Thing::Program { context, salt, linked, text })?
                }
            };
            last = Some(source);
            self.add(Call::Ask(source))?;
            if round + 1 == rounds || self.rng.chance(if round == 0 && self.has(Clones) { 0.5 } else { 0.8 })
            {
                deeds.push(self.try_out(source, is_reloaded)?);
            } else if let Some(of) =
                self.or_nothing(|it| it.make(Thing::Kernel { program: source, function: Function::Bump }))
            {
                // Kernels that never ran cannot hold the program once they are released.
                self.has(Clones).then(|| self.make(Thing::Clone { of }));
            }
        }
        deeds.iter().for_each(|deed| _ = self.or_nothing(|it| it.redo(deed)));
        Some(())
    }

    /// Links one program with each of two that it may call.
    fn relink(&mut self) -> Made {
        let context = self.state.context;
        let caller = self.make(Thing::Compiled { context, salt: 0, text: Text::Calling })?;
        let mut called = None;
        for salt in [1, 2] {
            let again = called.and_then(|program| self.perhaps(0.4, |it| it.build_again(program, salt)));
            called = again.or_else(|| self.make(Thing::Compiled { context, salt, text: Text::Called }));
            let joined = self.make(Thing::Joined { caller, called: called? })?;
            self.try_out(joined, false)?;
        }
        Some(())
    }

    fn build_again(&mut self, program: Id, salt: u8) -> Made<Id> {
        self.release_kernels_of(program)?;
        self.perhaps(0.2, |it| it.add(Call::Spoil(program)).and_then(|_| it.add(Call::Ask(program))));
        self.add(Call::Rebuild { program, salt }).map(|_| program)
    }

    /// Makes an executable of a program, and launches one of its kernels.
    fn try_out(&mut self, mut program: Id, is_reloaded: bool) -> Made<Deed> {
        let code = self.model().code(program).ok()?;
        let through_library = self.rng.chance(0.2);
        let derived = match code.stage {
            Stage::Compiled => Some(Thing::Linked { of: program, through_library }),
            _ => is_reloaded.then_some(Thing::Reloaded { of: program }),
        };
        if let Some(thing) = derived {
            program = self.make(thing)?;
            self.ask_about(program);
        }
        let function =
            if code.text == Text::Counting { Function::Count } else { self.rng.pick(&Function::SMALL) };
        let mut kernel = self.make(Thing::Kernel { program, function })?;
        if self.has(Clones) {
            kernel = self.make(Thing::Clone { of: kernel })?;
        }
        let deed =
            self.insist(|it| it.plan_with(kernel, None).and_then(|deed| it.redo(&deed).map(|()| deed)))?;
        self.perhaps(0.5, |it| it.with_twin_kernel(&deed).and_then(|twin| it.redo(&twin)));
        Some(deed)
    }
}
