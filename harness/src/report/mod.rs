//! Reporters: each reads the same stream of results.

mod cts_json;
mod files;
pub mod groups;
mod plain;
mod stream;
mod terminal;
pub mod text;

pub use cts_json::CtsJson;
pub use files::Files;
pub use plain::Plain;
pub use stream::Stream;
pub use terminal::Terminal;

use crate::{
    outcome::Status,
    results::{Header, Record},
};
use anyhow::Result;
use groups::Groups;
use std::{collections::BTreeMap, time::Duration};

/// How many cases have each status.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<Status, usize>);

impl Tally {
    pub fn add(&mut self, status: Status) {
        *self.0.entry(status).or_default() += 1;
    }

    pub fn count(&self, status: Status) -> usize {
        self.0.get(&status).copied().unwrap_or_default()
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub fn worst(&self) -> Option<Status> {
        self.0.keys().next_back().copied()
    }

    pub fn has_failure(&self) -> bool {
        self.worst().is_some_and(Status::is_failure)
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let present = Status::ALL.into_iter().filter(|&status| self.count(status) > 0);
        f.write_str(
            &Vec::from_iter(present.map(|status| format!("{} {status}", self.count(status)))).join(", "),
        )
    }
}

/// A run so far. It keeps counts and one example per kind of failure, not the results themselves.
#[derive(Default)]
pub struct Summary {
    pub all: Tally,
    pub areas: BTreeMap<String, Tally>,
    /// By test name.
    pub tests: BTreeMap<String, Tally>,
    pub groups: Groups,
    pub elapsed: Duration,
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        let (name, status) = (crate::name::CaseName::parse(&record.name), record.outcome.status);
        self.all.add(status);
        self.areas.entry(name.area.into()).or_default().add(status);
        self.tests.entry(name.test.into()).or_default().add(status);
        self.groups.add(record);
    }
}

/// A consumer of a run's events.
pub trait Reporter {
    /// `cost` is the sum of the estimates of all cases that will run.
    fn start(&mut self, header: &Header, cost: u64) -> Result<()>;
    /// `cost` is this case's part of that sum.
    fn case(&mut self, record: &Record, cost: u32, summary: &Summary) -> Result<()>;
    /// The last case of a test has its result.
    fn test_done(&mut self, _test: &str, _summary: &Summary) -> Result<()> {
        Ok(())
    }
    fn finish(&mut self, summary: &Summary) -> Result<()>;
}
