//! The headings under which the terminal and the page put groups.

use crate::{base::Impact, results::baseline::Verdict};

/// Ordered from what matters most to what matters least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Program,
    /// Failures in results that have no findings.
    Unranked,
    Query,
    Misuse,
    SuiteError,
    Missing,
    LostFeature,
    UnexpectedPass,
    KnownFault,
    KnownFlake,
    Warn,
}

impl Section {
    pub(super) fn of(verdict: Verdict, impact: Option<Impact>, is_error_of_the_suite: bool) -> Self {
        match verdict {
            Verdict::Fail | Verdict::Crash | Verdict::Timeout => match impact {
                Some(Impact::Program) => Self::Program,
                Some(Impact::Query) => Self::Query,
                Some(Impact::Misuse) => Self::Misuse,
                None => Self::Unranked,
            },
            Verdict::Missing if is_error_of_the_suite => Self::SuiteError,
            Verdict::Missing => Self::Missing,
            Verdict::LostFeature => Self::LostFeature,
            Verdict::UnexpectedPass => Self::UnexpectedPass,
            Verdict::KnownFault => Self::KnownFault,
            Verdict::KnownFlake => Self::KnownFlake,
            Verdict::Warn | Verdict::Pass | Verdict::Skip => Self::Warn,
        }
    }

    /// A word or two for a link, and the whole heading.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::Program => ["Programs", "Crashes and wrong results of correct programs"],
            Self::Unranked => ["Failures"; 2],
            Self::Query => ["Queries", "Wrong answers to queries"],
            Self::Misuse => ["Invalid calls", "Invalid calls that were mishandled"],
            Self::SuiteError => ["Errors of the suite", "Errors of the suite, not of the driver"],
            Self::Missing => ["Never run"; 2],
            Self::LostFeature => ["Lost features"; 2],
            Self::UnexpectedPass => ["Unexpected passes"; 2],
            Self::KnownFault => ["Known faults", "Known faults of this driver"],
            Self::KnownFlake => ["Known flakes"; 2],
            Self::Warn => ["Warnings"; 2],
        }
    }
}
