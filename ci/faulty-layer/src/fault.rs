//! What the catalogue says about a fault.

use crate::ffi::{Call, Table};
use std::sync::Arc;

/// The part of the suite that is expected to catch a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Area {
    Svm,
    C11Atomics,
    Synchronization,
    Runtime,
}

impl Area {
    pub const ALL: [Self; 4] = [Self::Svm, Self::C11Atomics, Self::Synchronization, Self::Runtime];

    /// The first part of the names of the area's cases.
    pub fn name(self) -> &'static str {
        match self {
            Self::Svm => "svm",
            Self::C11Atomics => "c11_atomics",
            Self::Synchronization => "synchronization",
            Self::Runtime => "runtime",
        }
    }
}

/// The level of the journal's hooks. Those of a fault lie beneath it, and those of a profile above.
pub(crate) const JOURNAL_LEVEL: usize = 1;

type Patch = Box<dyn Fn(&mut Table) + Send + Sync>;

/// One way in which a driver can break the specification.
pub struct Fault {
    pub name: &'static str,
    pub area: Area,
    /// The broken clause, as `OpenCL_API#anchor` or `OpenCL_C#anchor`.
    pub clause: &'static str,
    /// What goes wrong, in one sentence.
    pub description: &'static str,
    /// A public report of this kind of fault in a real driver.
    pub report: Option<&'static str>,
    /// Wildcard patterns of the tests to try first. They are guesses, and may match nothing.
    pub hints: &'static [&'static str],
    /// The OpenCL C that is put before every program, if the fault is in a built-in function.
    pub preamble: Option<String>,
    patches: Vec<Patch>,
    watches: Vec<fn(&mut Table)>,
}

impl Fault {
    pub(crate) fn reported(self, report: &'static str) -> Self {
        Self { report: Some(report), ..self }
    }

    /// Runs `hook` in place of the entry point `C`. A fault has one hook per entry point at most.
    pub(crate) fn hook<C: Call>(mut self, hook: impl Fn(C) -> C::Output + Send + Sync + 'static) -> Self {
        let hook = Arc::new(hook);
        self.patches.push(Box::new(move |table| C::install(table, 0, hook.clone())));
        self
    }

    /// Lets `patch` install hooks above the fault's own.
    pub(crate) fn watching(mut self, patch: fn(&mut Table)) -> Self {
        self.watches.push(patch);
        self
    }

    pub(crate) fn install(&self, table: &mut Table) {
        self.patches.iter().for_each(|patch| patch(table));
        self.watches.iter().for_each(|watch| watch(table));
    }
}

/// What the faults against one clause share.
#[derive(Clone, Copy)]
pub(crate) struct Topic {
    area: Area,
    clause: &'static str,
    hints: &'static [&'static str],
}

impl Area {
    pub(crate) const fn topic(self, clause: &'static str, hints: &'static [&'static str]) -> Topic {
        Topic { area: self, clause, hints }
    }
}

impl Topic {
    pub fn fault(self, name: &'static str, description: &'static str) -> Fault {
        let Self { area, clause, hints } = self;
        Fault {
            name,
            area,
            clause,
            description,
            report: None,
            hints,
            preamble: None,
            patches: Vec::new(),
            watches: Vec::new(),
        }
    }
}
