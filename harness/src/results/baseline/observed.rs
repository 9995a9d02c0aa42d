//! What runs have shown of a driver, cut down to what a baseline records.

use super::{
    compress::{FEWEST, Role, compress},
    judge::says_something,
    known,
};
use crate::{
    base::{Finding, Outcome, Status, outcome::FAILED_OTHERWISE, test_of},
    results::{Conditions, Header, Record},
};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Observed {
    /// By `AREA.TEST`, then by case. A message has its first line alone.
    pub(super) tests: BTreeMap<String, BTreeMap<String, Outcome>>,
    /// How many cases each test has in all.
    sizes: BTreeMap<String, usize>,
    pub(super) conditions: Conditions,
    /// The cases that failed in one run and did something else in another, unless that was to fail as a `moving` one.
    pub unsteady: Vec<String>,
    /// The cases that failed in more ways than one or with a corrupted heap.
    pub(super) moving: BTreeSet<String>,
}

impl Observed {
    pub fn add_header(&mut self, header: &Header) {
        self.sizes.extend(header.sizes.clone());
    }

    pub fn add_conditions(&mut self, conditions: &Conditions) {
        self.conditions.join(conditions);
    }

    /// Of several results of a case the worst stays, with the findings of all.
    pub fn add(&mut self, Record { name, outcome }: Record) {
        if !says_something(&outcome) {
            return;
        }
        let cases = self.tests.entry(test_of(&name).into()).or_default();
        let (earlier, mut findings) = match cases.get(&name) {
            Some(earlier) => (Some(earlier.status), earlier.findings().to_vec()),
            None => (None, Vec::new()),
        };
        let differs = earlier.is_some_and(|earlier| earlier != outcome.status);
        if !outcome.findings().is_empty() && (differs && !findings.is_empty() || shows_corruption(&outcome)) {
            self.moving.insert(name.clone());
        }
        let moves =
            self.moving.contains(&name) && earlier.min(Some(outcome.status)).is_some_and(Status::is_failure);
        if differs && !moves && earlier.max(Some(outcome.status)).is_some_and(Status::is_failure) {
            self.unsteady.push(name.clone());
        }
        let brief = || Outcome {
            seconds: outcome.seconds,
            ..Outcome::new(outcome.status, format!("{:.1000}", outcome.summary()))
        };
        let kept = cases.entry(name).or_insert_with(brief);
        if kept.status < outcome.status {
            *kept = brief();
        }
        for finding in outcome.findings() {
            if findings.iter().all(|known| known.key() != finding.key()) {
                findings.push(Finding::new(finding.impact, &finding.name, ""));
            }
        }
        if !findings.is_empty() {
            kept.evidence_mut().findings = findings;
        }
    }

    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    /// The cases that have told something of the driver.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.cases().map(|(name, _)| &**name)
    }

    pub fn is_all_skipped(&self) -> bool {
        self.cases().all(|(_, outcome)| outcome.status == Status::Skip)
    }

    /// The tests, as `AREA.TEST`, that have cases beyond [`Self::names`].
    pub fn partial_tests(&self) -> BTreeSet<&str> {
        self.sizes
            .keys()
            .chain(self.tests.keys())
            .map(String::as_str)
            .filter(|test| !self.has_whole(test))
            .collect()
    }

    /// Lines for a flake list that excuse what the unsteady cases have shown, and no more.
    pub fn flake_lines(&self) -> String {
        let keys = |name| self.get(name).map(known::keys).filter(|keys| !keys.is_empty()).map(Into::into);
        let lines = BTreeSet::from_iter(self.unsteady.iter().map(|name| (keys(name), name)));
        known::text(lines.iter().map(|(known, name)| (format!("^{}$", regex::escape(name)), Some(known))))
    }

    pub(super) fn get(&self, case: &str) -> Option<&Outcome> {
        self.tests.get(test_of(case))?.get(case)
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = (&String, &Outcome)> {
        self.tests.values().flatten()
    }

    pub(super) fn has_each_test_of(&self, area: &str) -> bool {
        let mut tests = self.sizes.keys().filter(|test| test.split('.').next() == Some(area));
        tests.all(|test| self.tests.contains_key(test))
    }

    fn has_whole(&self, test: &str) -> bool {
        self.sizes.get(test).is_some_and(|&size| self.tests.get(test).map_or(0, BTreeMap::len) == size)
    }

    /// Whether every case that a wildcard name could match has a result here.
    pub(super) fn has_all_of(&self, wildcard: &str) -> bool {
        let start = wildcard.split('*').next().unwrap_or_default();
        let could_match = |test: &&String| test.starts_with(start) || **test == test_of(start);
        let mut tests = self.sizes.keys().filter(could_match).peekable();
        start.contains('.') && tests.peek().is_some() && tests.all(|test| self.has_whole(test))
    }

    /// Names that match the sorted `cases` and no other that ran. Only a test whose cases all have results
    /// gets wildcards, since nothing is known of the rest.
    pub(super) fn names_for(&self, cases: &[&str], exact: bool) -> Vec<String> {
        let mut names = Vec::new();
        for cases in cases.chunk_by(|a, b| test_of(a) == test_of(b)) {
            let test = test_of(cases[0]);
            if exact || cases.len() < FEWEST || !self.has_whole(test) {
                names.extend(cases.iter().map(|case| case.to_string()));
                continue;
            }
            let role = |name: &str, outcome: &Outcome| match cases.binary_search(&name) {
                Ok(_) => Role::MustMatch,
                Err(_) if outcome.status == Status::Skip => Role::MayMatch,
                Err(_) => Role::MustNotMatch,
            };
            let all = self.tests[test].iter().map(|(name, outcome)| (&**name, role(name, outcome)));
            names.extend(compress(&Vec::from_iter(all)));
        }
        names
    }
}

/// Whether the case failed in another way when it was run again, or glibc's allocator stopped it.
pub(crate) fn shows_corruption(outcome: &Outcome) -> bool {
    let output = outcome.evidence.as_ref().map_or("", |evidence| &evidence.output);
    let complaints =
        ["malloc(): ", "free(): ", "realloc(): ", "munmap_chunk(): ", "corrupted ", "double free or"];
    outcome.notes.contains_key(FAILED_OTHERWISE) || complaints.iter().any(|words| output.contains(words))
}
