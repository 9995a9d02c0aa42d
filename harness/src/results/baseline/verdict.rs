//! A status as a baseline judges it.

use crate::base::Status;
use std::fmt;

/// The judged result of a case. Ordered from best to worst; without a baseline it is the raw status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Skip,
    Pass,
    Warn,
    /// It would fail the run, but the flake list names it.
    KnownFlake,
    /// It fails as the baseline says.
    KnownFault,
    /// The baseline says that it fails, and it did not.
    UnexpectedPass,
    /// It is Skip, and the baseline says that the device can run it.
    LostFeature,
    Fail,
    Crash,
    Timeout,
    Missing,
}

impl Verdict {
    /// Every verdict, from best to worst.
    pub const ALL: [Self; 11] = [
        Self::Skip,
        Self::Pass,
        Self::Warn,
        Self::KnownFlake,
        Self::KnownFault,
        Self::UnexpectedPass,
        Self::LostFeature,
        Self::Fail,
        Self::Crash,
        Self::Timeout,
        Self::Missing,
    ];

    /// Whether this verdict fails the run.
    pub fn is_failure(self) -> bool {
        self >= Self::UnexpectedPass
    }

    /// Whether the driver did wrong in a way that the baseline does not list.
    pub fn is_new_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Crash | Self::Timeout)
    }

    pub fn is_known(self) -> bool {
        matches!(self, Self::KnownFlake | Self::KnownFault)
    }
}

impl From<Status> for Verdict {
    fn from(status: Status) -> Self {
        match status {
            Status::Skip => Self::Skip,
            Status::Pass => Self::Pass,
            Status::Warn => Self::Warn,
            Status::Fail => Self::Fail,
            Status::Crash => Self::Crash,
            Status::Timeout => Self::Timeout,
            Status::Missing => Self::Missing,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

/// A verdict, and what the baseline has to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The reason of a known fault or flake, or how the case differs from the baseline. May be empty.
    pub remark: String,
}

impl Judgement {
    pub fn new(verdict: impl Into<Verdict>, remark: impl Into<String>) -> Self {
        Self { verdict: verdict.into(), remark: remark.into() }
    }
}
