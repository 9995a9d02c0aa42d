//! Builds, compiles and links a host program's own programs.

use super::Run;
use crate::{
    generated::{
        kernels::{HEADER, definition},
        program::*,
    },
    program::answer::once_free,
};
use harness::{
    cl::{Build, ClResult, Context, Program},
    prelude::*,
};
use std::time::Duration;

/// How long a driver may take to let go of the kernels of commands that have ended.
const DETACHING: Duration = Duration::from_secs(2);

pub(super) struct Built {
    pub program: Program,
    pub context: Context,
    text: Text,
    is_only_compiled: bool,
}

impl Built {
    fn new(context: &Context, text: Text, salt: u8, is_only_compiled: bool) -> ClResult<Self> {
        let program = Program::from_text(context, &text.source(salt))?;
        Ok(Self { program, context: context.clone(), text, is_only_compiled })
    }

    /// What has been made of it by a link or from its binary.
    fn successor(&self, program: Program) -> Self {
        Self { program, context: self.context.clone(), text: self.text, is_only_compiled: false }
    }

    fn linked(&self, options: &str) -> ClResult<Self> {
        Program::link(&self.context, options, &[&self.program]).map(|program| self.successor(program))
    }

    fn build(&self, t: &Ctx, salt: u8) -> ClResult<()> {
        let options = self.text.options(salt);
        match self.text {
            Text::Counting => {
                self.program.build(&format!("{} {options}", Unit::new("").source(t.caps()).options))
            }
            Text::Included => self
                .program
                .compile(&options, &[(HEADER, &Program::from_text(&self.context, &definition(salt))?)]),
            _ if self.is_only_compiled => self.program.compile(&options, &[]),
            _ => self.program.build(&options),
        }
    }
}

impl Run<'_> {
    pub(super) fn program(&self, thing: &Thing) -> Result<Built> {
        let new = |context, text, salt, is_only_compiled| {
            let built = Built::new(self.objects.context(context), text, salt, is_only_compiled)?;
            built.build(self.t, salt).map(|()| built)
        };
        let built = match *thing {
            Thing::Program { context, salt, linked: false, text } => new(context, text, salt, false),
            Thing::Program { context, salt, linked: true, text } => {
                new(context, text, salt, true)?.linked("")
            }
            Thing::Compiled { context, salt, text } => new(context, text, salt, true),
            Thing::Linked { of, through_library: false } => self.objects.program(of).linked(""),
            Thing::Linked { of, .. } => self.objects.program(of).linked("-create-library")?.linked(""),
            Thing::Joined { caller, called } => {
                let [caller, called] = [caller, called].map(|id| self.objects.program(id));
                Program::link(&caller.context, "", &[&caller.program, &called.program])
                    .map(|it| caller.successor(it))
            }
            Thing::Reloaded { of } => {
                let of = self.objects.program(of);
                let (program, _) = Program::from_binary(&of.context, &of.program.binary()?)?;
                // Other options than those of the binary are implementation-defined, but NULL is not.
                Build::default().build(&program).map(|()| of.successor(program))
            }
            _ => unreachable!("it is a program"),
        };
        self.t.still_alive();
        Ok(built?)
    }

    /// Without a salt the build must fail.
    pub(super) fn rebuild(&self, program: Id, salt: Option<u8>, may_hold_kernels: bool) -> Result<()> {
        let (t, built) = (self.t, self.objects.program(program));
        let build =
            || salt.map_or_else(|| built.program.build("-D SALT=undeclared"), |salt| built.build(t, salt));
        let result = if may_hold_kernels { once_free(DETACHING, build) } else { Some(build()) };
        t.still_alive();
        let result =
            result.ok_or_else(|| t.inconclusive("the driver still holds a kernel of the program"))?;
        match salt {
            Some(_) => Ok(result?),
            None => t.expect_error("a source with an error", result, &[CL_BUILD_PROGRAM_FAILURE]),
        }
    }
}
