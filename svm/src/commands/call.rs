//! The commands on SVM and USM as an axis.

use crate::place::{Api, Place};
use harness::{
    base::{Axis, Label},
    kits::command::{Command, Medium},
    prelude::*,
};
use std::borrow::Cow;

/// A command, under the short name that this area's cases give it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Svm(Command),
    UsmCopy,
    UsmFill,
    UsmMigrate,
    UsmAdvise,
}

impl Label for Call {
    fn label(&self) -> Cow<'static, str> {
        match self.like() {
            _ if *self == Self::UsmAdvise => "advise",
            Command::SvmCopy => "memcpy",
            command => command.name().trim_start_matches("svm_"),
        }
        .into()
    }
}

impl Axis for Call {
    fn values() -> Vec<Self> {
        let svm = Command::ALL.iter().copied().filter(|command| command.uses(Medium::Svm)).map(Self::Svm);
        svm.chain([Self::UsmCopy, Self::UsmFill, Self::UsmMigrate, Self::UsmAdvise]).collect()
    }
}

impl Call {
    pub const BLOCKING: [Self; 3] = [Self::Svm(Command::SvmCopy), Self::Svm(Command::SvmMap), Self::UsmCopy];

    /// The SVM command that has the same effect on memory.
    pub fn like(self) -> Command {
        match self {
            Self::Svm(command) => command,
            Self::UsmCopy => Command::SvmCopy,
            Self::UsmFill => Command::SvmFill,
            Self::UsmMigrate | Self::UsmAdvise => Command::SvmMigrate,
        }
    }

    /// Whether the command takes this kind of memory.
    pub fn takes(self, memory: Place) -> bool {
        match self {
            Self::Svm(Command::SvmMigrate | Command::SvmFree) => {
                memory.api() == Api::Svm && memory.is_allocated()
            }
            Self::Svm(_) => memory.api() == Api::Svm,
            Self::UsmCopy | Self::UsmFill => memory.api() == Api::Usm,
            Self::UsmMigrate | Self::UsmAdvise => memory.is_shared_usm(),
        }
    }

    /// What it needs beside its memory.
    pub fn needs(self) -> Need {
        if let Self::Svm(command) = self { command.needs() } else { Need::nothing() }
    }

    pub fn event_type(self) -> u32 {
        match self {
            Self::Svm(command) => command.event_type(),
            Self::UsmCopy => CL_COMMAND_MEMCPY_INTEL,
            Self::UsmFill => CL_COMMAND_MEMFILL_INTEL,
            Self::UsmMigrate => CL_COMMAND_MIGRATEMEM_INTEL,
            Self::UsmAdvise => CL_COMMAND_MEMADVISE_INTEL,
        }
    }
}
