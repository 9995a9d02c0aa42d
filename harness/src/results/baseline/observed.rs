//! What runs have shown of a driver, cut down to what a baseline records.

use super::{
    compress::{FEWEST, Role, compress},
    says_something,
};
use crate::{
    base::{Outcome, Status, test_of},
    results::{Conditions, Header, Record},
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Observed {
    /// By `AREA.TEST`, then by case. A message has its first line alone.
    pub(super) tests: BTreeMap<String, BTreeMap<String, Outcome>>,
    /// How many cases each test has in all.
    sizes: BTreeMap<String, usize>,
    pub(super) conditions: Conditions,
    /// The cases that failed in one run and did something else in another.
    pub unsteady: Vec<String>,
}

impl Observed {
    pub fn add_header(&mut self, header: &Header) {
        self.sizes.extend(header.sizes.clone());
    }

    pub fn add_conditions(&mut self, conditions: &Conditions) {
        self.conditions.join(conditions);
    }

    /// Of several results of a case the worst stays.
    pub fn add(&mut self, Record { name, outcome }: Record) {
        if !says_something(&outcome) {
            return;
        }
        let cases = self.tests.entry(test_of(&name).into()).or_default();
        let earlier = cases.get(&name).map(|earlier| earlier.status);
        if earlier
            .is_some_and(|earlier| earlier != outcome.status && earlier.max(outcome.status).is_failure())
        {
            self.unsteady.push(name.clone());
        }
        if earlier < Some(outcome.status) {
            let brief = Outcome::new(outcome.status, format!("{:.1000}", outcome.summary()));
            cases.insert(name, Outcome { seconds: outcome.seconds, ..brief });
        }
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
