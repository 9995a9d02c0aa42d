//! Programs and their builds.

use super::{Kernel, Legal, Model, Object, demand, memory::Store, the};
use crate::generated::{kernels::Function, program::*};

#[derive(Clone, Copy, Debug)]
pub struct Code {
    pub salt: u8,
    pub text: Text,
    pub stage: Stage,
    /// Whether it was made from source, and not by a link or from a binary.
    pub has_source: bool,
    /// A command buffer may hold one of its kernels.
    pub(super) is_recorded: bool,
    pub(super) was_launched: bool,
    /// The allocation that stands for its variable.
    variable: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Compiled,
    Executable,
    /// Its last build has failed.
    Spoilt,
}

impl Code {
    /// The program of all kernels.
    pub(super) const SHARED: Self = Self {
        salt: 0,
        text: Text::Defined,
        stage: Stage::Executable,
        has_source: false,
        is_recorded: false,
        was_launched: false,
        variable: None,
    };
}

impl Model {
    pub fn code(&self, program: Id) -> Legal<Code> {
        Ok(the!(self.object(program), &Object::Program(code) => code))
    }

    /// Notes something of a program, unless only its kernels keep it alive.
    pub(super) fn mark(&mut self, program: Id, mark: impl FnOnce(&mut Code)) {
        if let Ok(Object::Program(code)) = self.object_mut(program) {
            mark(code);
        }
    }

    /// A new program, and its context.
    pub(super) fn program(&mut self, thing: &Thing) -> Legal<(Id, Object)> {
        let (context, salt, text, stage, has_source) = match *thing {
            Thing::Program { context, salt, linked, text } => {
                demand(
                    text.is_whole() && text != if linked { Text::Counting } else { Text::Included },
                    "not built so",
                )?;
                (context, salt, text, Stage::Executable, !linked)
            }
            Thing::Compiled { context, salt, text } => {
                demand(text != Text::Counting, "not built so")?;
                (context, salt, text, Stage::Compiled, true)
            }
            Thing::Linked { of, .. } | Thing::Reloaded { of } => {
                let (context, Code { salt, text, stage, .. }) = (self.context_of(of)?, self.code(of)?);
                let fits = match thing {
                    Thing::Linked { .. } => stage == Stage::Compiled && text.is_whole(),
                    _ => stage == Stage::Executable && of != PROGRAM && self.devices(context)? == 1,
                };
                demand(fits, "nothing to link or reload")?;
                (context, salt, text, Stage::Executable, false)
            }
            Thing::Joined { caller, called } => {
                let (context, theirs) = (self.context_of(caller)?, self.code(called)?);
                self.object_in(context, called)?;
                let ours = self.code(caller)?;
                let fits =
                    (ours.text, ours.stage, theirs.text) == (Text::Calling, Stage::Compiled, Text::Called);
                demand(fits, "nothing to join")?;
                (context, theirs.salt, Text::Calling, Stage::Executable, false)
            }
            _ => unreachable!("it is a program"),
        };
        let is_counting = text == Text::Counting;
        demand(self.devices(context)? == 1 || !is_counting, "each device would have its own variable")?;
        let variable = is_counting.then(|| {
            self.stores.push(Store { bytes: vec![Some(salt)].into(), ..Store::default() });
            self.stores.len() - 1
        });
        Ok((context, Object::Program(Code { salt, text, stage, has_source, variable, ..Code::SHARED })))
    }

    pub(super) fn kernel(&self, program: Id, function: Function) -> Legal<Kernel> {
        let Code { salt, stage, variable, .. } = self.code(program)?;
        let has_it = match function {
            Function::Count => variable.is_some(),
            _ => program == PROGRAM || Function::SMALL.contains(&function),
        };
        demand(has_it && stage == Stage::Executable, "no such kernel")?;
        let arguments = vec![None; function.params().len()];
        Ok(Kernel { program, function, arguments, declared: vec![], salt, variable })
    }

    /// Without a salt the build fails. Says whether a kernel of the program was ever launched.
    pub(super) fn rebuild(&mut self, program: Id, salt: Option<u8>) -> Legal<bool> {
        let code = self.code(program)?;
        // Nothing says what a further build does to a variable.
        let has_new_salt = matches!(code.text, Text::Defined | Text::Included | Text::Called);
        demand(code.has_source && has_new_salt && !code.is_recorded, "it is not built again")?;
        let is_its = |object: &Object| matches!(object, Object::Kernel(kernel) if kernel.program == program);
        demand(!self.objects().any(|it| is_its(it.2)), "a kernel of it is alive")?;
        self.order.nothing_shut()?;
        self.order.all_ended(!0)?;
        let (salt, stage) = match (salt, code.stage) {
            (Some(salt), Stage::Compiled) => (salt, Stage::Compiled),
            (Some(salt), _) => (salt, Stage::Executable),
            (None, stage) => {
                demand(stage != Stage::Compiled, "only a build is spoilt").map(|()| (0, Stage::Spoilt))?
            }
        };
        *self.object_mut(program)? = Object::Program(Code { salt, stage, ..code });
        Ok(code.was_launched)
    }
}
