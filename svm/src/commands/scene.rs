//! Every command on SVM or USM with valid operands, for the tests of what all commands have in common.

use super::call::Call;
use crate::{
    latitude::{REFUSED_UNMAP, require_maps},
    place::Place,
    probe::Probe,
    usm::hints::accepted_advice,
};
use harness::{
    cl::{ClResult, Enqueue, Enqueued},
    kits::{
        command::{Command, Operation},
        tracked::{Object, Tracked},
    },
    prelude::*,
};

pub const SIZE: usize = 4096;
const PATTERN: [u8; 4] = [1, 2, 3, 4];

/// The command on `SIZE` bytes of `target`. Only a copy uses `source`.
pub fn operation(command: Command, target: &Memory<u8>, source: &Memory<u8>) -> Operation {
    let source = if command == Command::SvmCopy { source } else { target };
    Operation::new(command, [source, target].map(|memory| Object::Svm(memory.clone())), SIZE, PATTERN)
}

/// A command's operands, ready for it.
pub struct Scene<'a> {
    t: &'a Ctx<'a>,
    pub probe: Probe<'a>,
    call: Call,
    /// Of [`Call::like`].
    operation: Operation,
    advice: u32,
    pub target: Tracked,
    pub source: Tracked,
}

impl<'a> Scene<'a> {
    pub fn new(t: &'a Ctx, call: Call, memory: Place) -> Result<Self> {
        let command = call.like();
        let advice = if call == Call::UsmAdvise { accepted_advice(t, memory)? } else { 0 };
        if command.is_map() || command.is_unmap() {
            require_maps(t, memory)?;
        }
        let probe = Probe::new(t)?;
        let (mut target, source) = (probe.track(memory, SIZE)?, probe.track(memory, SIZE)?);
        let operation = operation(command, target.memory(), source.memory());
        if command.is_unmap() {
            target.put(0, &t.rng().vec(SIZE));
            operation.map_target(t.queue(), target.model())?;
        }
        Ok(Self { t, probe, call, operation, advice, target, source })
    }

    pub fn issue<'q>(&self, command: Enqueue<'q>) -> ClResult<Enqueued<'q>> {
        let target = self.target.memory().ptr();
        match self.call {
            Call::Svm(_) => self.operation.enqueue(command),
            Call::UsmCopy => command.usm_copy(&target, &self.source.memory().ptr(), SIZE),
            Call::UsmFill => command.usm_fill(&target, &PATTERN, SIZE),
            Call::UsmMigrate => command.usm_migrate(&target, SIZE, CL_MIGRATE_MEM_OBJECT_HOST),
            Call::UsmAdvise => command.usm_advise(&target, SIZE, self.advice),
        }
    }

    /// Checks the effect of the command, which has completed.
    pub fn expect_done(mut self) -> Result<()> {
        match self.operation.command {
            Command::SvmCopy => self.target.put(0, self.source.model()),
            Command::SvmFill => self.target.fill(0..SIZE, &PATTERN),
            Command::SvmFree => return self.probe.expect("another allocation", &self.source),
            _ => {}
        }
        if self.operation.command.is_map() || self.target.memory().is_direct() {
            self.target.check_loaded(self.t, "the target as soon as the command has ended", 0..SIZE)?;
        }
        self.operation.undo_map(self.t.queue())?;
        self.probe.expect("the target", &self.target)
    }

    /// Checks that the command, which was refused, did nothing.
    pub fn expect_undone(self) -> Result<()> {
        let unchanged = || self.probe.expect("the target", &self.target);
        match leeway_after_refusal(self.operation.command) {
            Some(why) => {
                let unmap = || self.issue(self.t.queue().enqueue())?.wait();
                self.t.advise(why, unmap().map_err(Into::into).and_then(|()| unchanged()))
            }
            None => unchanged(),
        }
    }
}

/// Why the memory may be in another state after the command was refused, if it may.
fn leeway_after_refusal(command: Command) -> Option<&'static str> {
    command.is_unmap().then_some(REFUSED_UNMAP)
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::base::{Axis, Label};

    #[test]
    fn only_a_refused_unmap_may_have_an_effect() {
        let excused =
            Call::values().into_iter().filter(|command| leeway_after_refusal(command.like()).is_some());
        assert_eq!(Vec::from_iter(excused.map(|command| command.label())), ["unmap"]);
    }
}
