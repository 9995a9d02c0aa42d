//! The counts of a run, by judged verdict.

use super::groups::Groups;
use crate::{
    base::{CaseName, Status, test_of},
    results::{
        Record,
        baseline::{Baseline, Judgement, Verdict},
    },
};
use std::{collections::BTreeMap, fmt, time::Duration};

/// How many cases have each verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<Verdict, usize>);

impl Tally {
    pub fn add(&mut self, verdict: Verdict) {
        *self.0.entry(verdict).or_default() += 1;
    }

    pub fn count(&self, which: impl Fn(Verdict) -> bool) -> usize {
        self.0.iter().filter(|&(&verdict, _)| which(verdict)).map(|(_, count)| count).sum()
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// The judged status of the cases together: Skip, Pass or Warn, or else the kind of the worst failure.
    /// A known fault or flake counts as Pass; an unexpected pass or a lost feature as Fail.
    pub fn worst(&self) -> Option<Status> {
        self.0.keys().next_back().map(|verdict| match verdict {
            Verdict::Skip => Status::Skip,
            Verdict::Pass | Verdict::KnownFlake | Verdict::KnownFault => Status::Pass,
            Verdict::Warn => Status::Warn,
            Verdict::UnexpectedPass | Verdict::LostFeature | Verdict::Fail => Status::Fail,
            Verdict::Crash => Status::Crash,
            Verdict::Timeout => Status::Timeout,
            Verdict::Missing => Status::Missing,
        })
    }

    /// How many cases ran to a verdict on the driver.
    pub fn ran(&self) -> usize {
        self.count(|verdict| !matches!(verdict, Verdict::Skip | Verdict::LostFeature | Verdict::Missing))
    }

    pub fn has_failure(&self) -> bool {
        self.count(Verdict::is_failure) > 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = Vec::from_iter(&self.0);
        counts.sort_by_key(|&(&verdict, _)| verdict != Verdict::Pass);
        f.write_str(&Vec::from_iter(counts.iter().map(|(verdict, n)| format!("{n} {verdict}"))).join(", "))
    }
}

/// A run so far. It keeps names, verdicts and one example per cause, not the results themselves.
#[derive(Default)]
pub struct Summary {
    pub baseline: Baseline,
    pub all: Tally,
    pub areas: BTreeMap<String, Tally>,
    /// By test name.
    pub tests: BTreeMap<String, Tally>,
    pub groups: Groups,
    /// How many cases each known fault and flake has, by its reason.
    pub known: BTreeMap<(Verdict, String), usize>,
    pub elapsed: Duration,
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        let (name, judgement) = (CaseName::parse(&record.name), self.judge(record));
        let verdict = judgement.verdict;
        self.all.add(verdict);
        self.areas.entry(name.area.into()).or_default().add(verdict);
        self.tests.entry(name.test.into()).or_default().add(verdict);
        if verdict.is_known() {
            let unexplained = || test_of(&record.name).into();
            let reason = Some(judgement.remark.clone()).filter(|reason| !reason.is_empty());
            *self.known.entry((verdict, reason.unwrap_or_else(unexplained))).or_default() += 1;
        }
        self.groups.add(record, judgement);
    }

    pub fn judge(&self, record: &Record) -> Judgement {
        self.baseline.judge(&record.name, &record.outcome)
    }
}
