//! Keeps programs free of races: tracks how each shared array may have been used since its last barrier.
//!
//! An array has one slot per item of a group. A write goes through an `Owner`, which gives each slot to at
//! most one item, and until the next barrier the array is used only through that same owner.

use crate::generated::expr::Var;
use crate::generated::program::Atomic;

/// Which item has which slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Same,
    Mirrored,
    Rotated(usize),
    /// This item has them all, and the others stay away.
    Only(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    ReadAny,
    Read(Owner),
    Write(Owner),
    Atomic(Atomic),
    /// One round of a tree, which has the array to itself.
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub array: Var,
    pub mode: Mode,
}

impl Access {
    fn conflicts_with(self, other: Access) -> bool {
        let compatible = match (self.mode, other.mode) {
            (Mode::ReadAny | Mode::Read(_), Mode::ReadAny | Mode::Read(_)) => true,
            (Mode::Read(a) | Mode::Write(a), Mode::Read(b) | Mode::Write(b)) => a == b,
            (Mode::Atomic(a), Mode::Atomic(b)) => a == b,
            _ => false,
        };
        self.array == other.array && !compatible
    }
}

#[derive(Default)]
pub struct Hazards {
    /// The accesses that, on some path to here, no barrier has fenced.
    pending: Vec<Access>,
    /// Every access so far.
    log: Vec<Access>,
}

/// The state at the start of a nested block.
pub struct Mark {
    pending: Vec<Access>,
    log: usize,
}

impl Hazards {
    pub fn allows(&self, access: Access) -> bool {
        !self.pending.iter().any(|other| other.conflicts_with(access))
    }

    pub fn is_clear(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn record(&mut self, access: Access) {
        self.pending.push(access);
        self.log.push(access);
    }

    pub fn fence(&mut self, covers: impl Fn(Var) -> bool) {
        self.pending.retain(|access| !covers(access.array));
    }

    pub fn mark(&self) -> Mark {
        Mark { pending: self.pending.clone(), log: self.log.len() }
    }

    /// Control may have come here from any point since `mark`.
    pub fn join(&mut self, mark: &Mark) {
        self.pending = [&mark.pending, &self.log[mark.log..]].concat();
    }

    /// Whether the code since `mark` could race with another run of itself.
    pub fn races_when_repeated(&self, mark: &Mark) -> bool {
        let since = &self.log[mark.log..];
        since.iter().any(|a| since.iter().any(|b| a.conflicts_with(*b)))
    }
}
