//! One launch with known results: the commonest kind of case, and the kind that `repro` can write out.

use super::{Ctx, session};
use crate::{
    cl::{Arg, Info, Kernel, Local, consts::CL_KERNEL_FUNCTION_NAME},
    source::{Recipe, Slot, unit},
    types::{Range, compare},
};
use anyhow::{Context, Result};

impl Ctx<'_> {
    /// Launches a kernel of the case's unit with `slots` as its arguments, and checks every buffer among them.
    #[track_caller]
    pub fn verify(&self, kernel: &Kernel, range: &Range, slots: &[Slot]) -> Result<()> {
        if let Some((built, index)) = self.unit {
            let name = kernel.info_string(CL_KERNEL_FUNCTION_NAME)?;
            let name = name.strip_suffix(&unit::symbol("", index, built.units.len())).unwrap_or(&name);
            self.observer.launching(&|| Recipe {
                source: built.units[index].source(self.caps()),
                kernel: name.into(),
                range: *range,
                slots: kernel.arm.map(|_| Slot::value(0_u32)).iter().chain(slots).cloned().collect(),
            });
        }
        self.launch_and_compare(kernel, range, slots)
    }

    /// Builds a recipe's program and verifies its launch.
    pub fn follow(&self, recipe: &Recipe) -> Result<()> {
        let program = session::build(self.context(), &recipe.source, self.caps(), self.settings)?;
        self.still_alive();
        self.observer.launching(&|| recipe.clone());
        self.launch_and_compare(&program.kernel(&recipe.kernel)?, &recipe.range, &recipe.slots)
    }

    #[track_caller]
    fn launch_and_compare(&self, kernel: &Kernel, range: &Range, slots: &[Slot]) -> Result<()> {
        let mut buffers = Vec::new();
        let mut others = Vec::<Option<Box<dyn Arg>>>::new();
        for slot in slots {
            others.push(match slot {
                Slot::Value { bytes, .. } => Some(Box::new(bytes.clone())),
                Slot::Local { bytes } => Some(Box::new(Local(*bytes))),
                Slot::Buffer { what, ty, before, after } => {
                    buffers.push((self.buffer(before)?, what, *ty, after));
                    None
                }
            });
        }
        let mut guarded = buffers.iter().map(|(buffer, ..)| buffer as &dyn Arg);
        let args = Vec::from_iter(others.iter().filter_map(|arg| arg.as_deref().or_else(|| guarded.next())));
        self.launch(kernel, range, &args)?;
        self.note("range", range);
        for (buffer, what, ty, expected) in &buffers {
            let (got, size) = (self.read(buffer).with_context(|| what.to_string())?, ty.size());
            self.check(compare::each(what, got.len() / size, |index| {
                let [expected, got] = [*expected, &got].map(|bytes| &bytes[index * size..][..size]);
                (got != expected).then(|| (ty.show(expected), ty.show(got)))
            }))?;
        }
        // Only a failure needs to say which launch it was.
        self.outcome().notes.remove("range");
        Ok(())
    }
}
