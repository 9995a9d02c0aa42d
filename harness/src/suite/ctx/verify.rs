//! One launch with known results: the commonest kind of case.

use super::{Ctx, findings::Others, session};
use crate::{
    base::trace::{self, Check, Data},
    cl::{Arg, ClResult, Info, Kernel, Local, consts::CL_KERNEL_FUNCTION_NAME},
    source::{Recipe, Slot, unit},
    types::{
        Range, ScalarTy,
        compare::{self, Wrong},
    },
};
use anyhow::{Context, Error, Result};

/// Elements whose values the specification does not settle.
#[derive(Clone, Copy)]
pub struct Unsettled<'a> {
    /// Completes "allowed, since …".
    pub why: &'a str,
    /// Whether this element of the buffer with this name is one.
    pub includes: &'a dyn Fn(&str, usize) -> bool,
}

const SETTLED: Unsettled = Unsettled { why: "", includes: &|_, _| false };

/// The bytes of a value, whose type only the trace needs.
struct Typed(ScalarTy, Vec<u8>);

impl Arg for Typed {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        trace::describe(self.0.name(), "");
        kernel.set_bytes(index, &self.1)
    }
}

impl Ctx<'_> {
    /// Launches a kernel of the case's unit with `slots` as its arguments, and checks every buffer among them.
    /// Each wrong one becomes a finding.
    #[track_caller]
    pub fn verify(&self, kernel: &Kernel, range: &Range, slots: &[Slot]) -> Result<()> {
        self.verify_except(kernel, range, slots, SETTLED)
    }

    /// Like [`Self::verify`], but a wrong element among the `unsettled` is only Warn.
    #[track_caller]
    pub fn verify_except(
        &self,
        kernel: &Kernel,
        range: &Range,
        slots: &[Slot],
        unsettled: Unsettled,
    ) -> Result<()> {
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
        self.launch_and_compare(kernel, range, slots, unsettled)
    }

    /// Builds a recipe's program and verifies its launch.
    pub fn follow(&self, recipe: &Recipe) -> Result<()> {
        let program = session::build(self.context(), &recipe.source, self.caps(), self.settings)?;
        self.still_alive();
        self.observer.launching(&|| recipe.clone());
        self.launch_and_compare(&program.kernel(&recipe.kernel)?, &recipe.range, &recipe.slots, SETTLED)
    }

    /// Like [`Self::follow`], with [`Self::build_through_spirv`].
    pub(crate) fn follow_through_spirv(&self, recipe: &Recipe) -> Result<()> {
        let kernel = self.build_through_spirv(&recipe.source)?.kernel(&recipe.kernel)?;
        self.launch_and_compare(&kernel, &recipe.range, &recipe.slots, SETTLED)
    }

    #[track_caller]
    fn launch_and_compare(
        &self,
        kernel: &Kernel,
        range: &Range,
        slots: &[Slot],
        unsettled: Unsettled,
    ) -> Result<()> {
        let mut buffers = Vec::new();
        let mut others = Vec::<Option<Box<dyn Arg>>>::new();
        for slot in slots {
            others.push(match slot {
                Slot::Value { ty, bytes } => Some(Box::new(Typed(*ty, bytes.clone()))),
                Slot::Local { bytes } => Some(Box::new(Local(*bytes))),
                Slot::Buffer { what, ty, before, after } => {
                    trace::describe(ty.name(), what);
                    buffers.push((self.buffer(before)?, what, *ty, after));
                    None
                }
            });
        }
        let mut guarded = buffers.iter().map(|(buffer, ..)| buffer as &dyn Arg);
        let args = Vec::from_iter(others.iter().filter_map(|arg| arg.as_deref().or_else(|| guarded.next())));
        self.launch(kernel, range, &args)?;
        self.note("range", range);
        let mut wrong = Vec::<Error>::new();
        for (buffer, what, ty, expected) in &buffers {
            let (got, size) = match self.read(buffer).with_context(|| what.to_string()) {
                Ok(got) => (got, ty.size()),
                Err(guard) if guard.is::<Wrong>() => {
                    wrong.push(guard);
                    continue;
                }
                Err(error) => return Err(error),
            };
            let judge = |is_unsettled: bool| {
                compare::untraced(what, got.len() / size, |index| {
                    let [expected, got] = [*expected, &got].map(|bytes| &bytes[index * size..][..size]);
                    (got != expected && (unsettled.includes)(what, index) == is_unsettled)
                        .then(|| (ty.show(expected), ty.show(got)))
                })
            };
            let right = || Data { element: ty.name().into(), ..trace::named(what, expected) };
            if got == **expected {
                trace::note_right(right);
            } else {
                self.advise(unsettled.why, judge(true))?;
            }
            let verdict = judge(false).inspect_err(|wrong| {
                // An element that is not settled must not fail a reproducer.
                let check = match (0..wrong.total).any(|index| (unsettled.includes)(what, index)) {
                    true => Check::Elements {
                        what: wrong.what.clone(),
                        total: wrong.total,
                        first: wrong.first.clone(),
                    },
                    false => Check::Part { offset: buffer.guard, right: right() },
                };
                trace::note_failure(check, wrong);
            });
            wrong.extend(self.check(verdict).err());
        }
        Others::join(wrong)?;
        // Only a failure needs to say which launch it was.
        self.outcome().notes.remove("range");
        Ok(())
    }
}
