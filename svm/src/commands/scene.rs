//! Every SVM command with valid operands, for the tests of what all commands have in common.

use crate::{
    latitude::{REFUSED_UNMAP, require_maps},
    probe::Probe,
};
use harness::{
    base::{Axis, Label},
    cl::{ClResult, Enqueue, Enqueued},
    kits::{
        command::{Command, Medium, Operation},
        tracked::{Object, Tracked},
    },
    prelude::*,
};
use std::borrow::Cow;

pub const SIZE: usize = 4096;
const PATTERN: [u8; 4] = [1, 2, 3, 4];

/// An SVM command, under the short name that this area's cases give it.
#[derive(Clone, Copy, Debug)]
pub struct Svm(pub Command);

impl Label for Svm {
    fn label(&self) -> Cow<'static, str> {
        if self.0 == Command::SvmCopy { "memcpy" } else { self.0.name().trim_start_matches("svm_") }.into()
    }
}

impl Axis for Svm {
    fn values() -> Vec<Self> {
        Command::ALL.iter().copied().filter(|command| command.uses(Medium::Svm)).map(Self).collect()
    }
}

impl Svm {
    pub const BLOCKING: [Self; 2] = [Self(Command::SvmCopy), Self(Command::SvmMap)];

    /// Whether the command takes this kind of memory.
    pub fn takes(self, memory: Storage) -> bool {
        memory != Storage::System || !matches!(self.0, Command::SvmMigrate | Command::SvmFree)
    }
}

/// The command on `SIZE` bytes of `target`. Only a copy uses `source`.
pub fn operation(command: Command, target: &Memory<u8>, source: &Memory<u8>) -> Operation {
    let source = if command == Command::SvmCopy { source } else { target };
    Operation::new(command, [source, target].map(|memory| Object::Svm(memory.clone())), SIZE, PATTERN)
}

/// A command's operands, ready for it.
pub struct Scene<'a> {
    t: &'a Ctx<'a>,
    pub probe: Probe<'a>,
    operation: Operation,
    pub target: Tracked,
    pub source: Tracked,
}

impl<'a> Scene<'a> {
    pub fn new(t: &'a Ctx, command: Command, memory: Storage) -> Result<Self> {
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
        Ok(Self { t, probe, operation, target, source })
    }

    pub fn issue<'q>(&self, command: Enqueue<'q>) -> ClResult<Enqueued<'q>> {
        self.operation.enqueue(command)
    }

    /// Checks the effect of the command, which has completed.
    pub fn expect_done(mut self) -> Result<()> {
        match self.operation.command {
            Command::SvmCopy => self.target.put(0, self.source.model()),
            Command::SvmFill => self.target.fill(0..SIZE, &PATTERN),
            Command::SvmFree => return self.probe.expect("another allocation", &self.source),
            _ => {}
        }
        if self.operation.command.is_map() || !self.target.memory().is_coarse() {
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

    #[test]
    fn only_a_refused_unmap_may_have_an_effect() {
        let excused = Svm::values().into_iter().filter(|command| leeway_after_refusal(command.0).is_some());
        assert_eq!(Vec::from_iter(excused.map(|command| command.label())), ["unmap"]);
    }
}
