//! One run of some tests through the faulty-driver layer, and whether it caught the fault.

use crate::{
    layered::{Beneath, NONE, Run},
    layout,
};
use anyhow::Result;
use harness::{
    base::{CaseName, Status},
    results::{
        Record,
        baseline::{Baseline, Sources},
    },
};
use std::{collections::HashMap, path::PathBuf, process::Command, sync::Mutex};

/// Short, because some faults hang on purpose.
const TIMEOUT_SECONDS: &str = "20";

/// How a trial runs its tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Wimpy, beside other trials. A lost update or a weak order may not show, since they need free cores.
    Crowded,
    Wimpy,
    Full,
}

impl Mode {
    pub fn name(self) -> &'static str {
        if self == Self::Full { "full" } else { "wimpy" }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Crowded => &["--wimpy", "--jobs", "1"],
            Self::Wimpy => &["--wimpy"],
            Self::Full => &[],
        }
    }
}

/// What a trial showed, from least to most.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    NeverFired,
    Unnoticed,
    Caught(Catch),
}

impl Finding {
    pub fn is_catch(&self) -> bool {
        matches!(self, Self::Caught(_))
    }
}

/// A case that failed because of a fault.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Catch {
    pub case: String,
    pub fault: &'static str,
    pub mode: Mode,
}

impl Catch {
    pub fn test(&self) -> &str {
        CaseName::parse(&self.case).test
    }
}

/// The areas, on a real driver under the layer.
pub struct Rig {
    pub beneath: Beneath,
    /// Each area's binary, and its tests.
    pub areas: Vec<(PathBuf, Vec<String>)>,
    known: Baseline,
    /// Whether a case passes with no fault, for those that were tried.
    controls: Mutex<HashMap<String, bool>>,
}

impl Rig {
    pub fn new(device: Option<&str>) -> Result<Self> {
        layout::checkout()?;
        let list =
            |area: harness::runner::Area| layout::tests(&area.program).map(|tests| (area.program, tests));
        let areas: Vec<_> = layout::areas()?.into_iter().map(list).collect::<Result<_>>()?;
        let beneath = Beneath::new(device)?;
        let baseline = Vec::from_iter(beneath.baseline.clone());
        let known = Baseline::load(&Sources { baseline, ..Sources::default() })?;
        Ok(Self { beneath, areas, known, controls: Mutex::default() })
    }

    /// Every test, with the index of its area.
    pub fn tests(&self) -> impl Iterator<Item = (usize, &str)> {
        let areas = self.areas.iter().enumerate();
        areas.flat_map(|(area, (_, tests))| tests.iter().map(move |test| (area, test.as_str())))
    }

    fn run(&self, fault: &str, area: usize, names: &[&str], flags: &[&str]) -> Result<Run> {
        let mut command = Command::new(&self.areas[area].0);
        command.args(names).args(flags).args(["--fail-fast", "--timeout", TIMEOUT_SECONDS]);
        self.beneath.run(&mut command, fault, NONE, tempfile::tempdir()?.path())
    }

    fn passes_unharmed(&self, area: usize, case: &str) -> Result<bool> {
        let controls = || self.controls.lock().expect("no thread panics under this lock");
        if let Some(&passes) = controls().get(case) {
            return Ok(passes);
        }
        let passes =
            self.run(NONE, area, &[case], &[])?.records.iter().all(|case| is_clear(&self.known, case));
        controls().insert(case.into(), passes);
        Ok(passes)
    }

    /// Runs the named tests of one area under `fault`. A catch is a case that fails because the fault fired:
    /// not by a broken build, and not without the fault.
    pub fn trial(&self, fault: &'static str, area: usize, tests: &[&str], mode: Mode) -> Result<Finding> {
        if tests.is_empty() {
            return Ok(Finding::NeverFired);
        }
        let Run { records, fired, .. } = self.run(fault, area, tests, mode.flags())?;
        if !fired {
            return Ok(Finding::NeverFired);
        }
        for Record { name, .. } in records.into_iter().filter(|case| accuses(&self.known, case)) {
            if self.passes_unharmed(area, &name)? {
                return Ok(Finding::Caught(Catch { case: name, fault, mode }));
            }
        }
        Ok(Finding::Unnoticed)
    }
}

/// Whether a case has a finding that the baseline does not know, other than a broken build.
fn accuses(known: &Baseline, Record { name, outcome }: &Record) -> bool {
    let unbuilt = outcome.evidence.as_ref().is_some_and(|evidence| !evidence.build_log.is_empty());
    !unbuilt && known.judge(name, outcome).verdict.is_new_failure()
}

/// Whether a case was judged, and has only findings that the baseline knows.
fn is_clear(known: &Baseline, Record { name, outcome }: &Record) -> bool {
    outcome.status != Status::Missing && !known.judge(name, outcome).verdict.is_new_failure()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layered::tests::{failure, known};
    use harness::base::Outcome;

    /// Whether the outcome would be a catch under a fault, and whether it would do as the run without one.
    fn roles(name: &str, outcome: Outcome) -> [bool; 2] {
        let known = known("a.csv", "#known-findings: program/type\na.known,Fail\n");
        [accuses, is_clear].map(|role| role(&known, &Record { name: name.into(), outcome: outcome.clone() }))
    }

    #[test]
    fn an_error_of_the_suite_is_no_catch_and_proves_none() {
        for name in ["a.known", "a.other"] {
            assert_eq!(roles(name, Outcome::error_of_the_suite("it panicked")), [false, false]);
        }
        assert_eq!(roles("a.other", failure(&["type"])), [true, false]);
    }

    #[test]
    fn a_known_case_catches_by_a_finding_that_it_gains() {
        assert_eq!(roles("a.known", failure(&["type"])), [false, true]);
        assert_eq!(roles("a.known", failure(&["type", "pixels"])), [true, false]);
    }
}
