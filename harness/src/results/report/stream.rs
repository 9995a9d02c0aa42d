//! Hands each result to every reporter, and tells them when a test is complete.

use super::{Reporter, Summary, text};
use crate::{
    base::{CaseName, Outcome},
    results::{Conditions, Header, Record, baseline::Baseline},
};
use anyhow::Result;
use std::collections::HashMap;

/// The one stream of results, and its readers.
pub struct Stream {
    reporters: Vec<Box<dyn Reporter>>,
    pub summary: Summary,
    /// Per test, the cases still without a result.
    left: HashMap<String, usize>,
}

impl Stream {
    /// `names` are the cases that will get a result.
    pub fn new<'a>(
        reporters: Vec<Box<dyn Reporter>>,
        baseline: Baseline,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let mut left = HashMap::new();
        for name in names {
            *left.entry(CaseName::parse(name).test.into()).or_default() += 1;
        }
        Self { reporters, summary: Summary { baseline, ..Summary::default() }, left }
    }

    pub fn each(&mut self, mut event: impl FnMut(&mut dyn Reporter, &Summary) -> Result<()>) -> Result<()> {
        self.reporters.iter_mut().try_for_each(|reporter| event(&mut **reporter, &self.summary))
    }

    /// Tells the reporters what is run, and what is to be said of it beforehand.
    pub fn start(&mut self, header: &Header, conditions: Conditions, cost: u64) -> Result<()> {
        let notices = text::notices(&conditions, &self.summary.baseline);
        self.each(|reporter, _| {
            reporter.prepare(&conditions);
            reporter.start(header, cost)?;
            notices.iter().try_for_each(|line| reporter.notice(line))
        })
    }

    pub fn case(&mut self, name: String, outcome: Outcome, cost: u32) -> Result<()> {
        let record = Record { name, outcome };
        self.summary.add(&record);
        self.each(|reporter, summary| reporter.case(&record, cost, summary))?;
        let test = CaseName::parse(&record.name).test;
        let left = self.left.get_mut(test).expect("every case was counted");
        *left -= 1;
        if *left == 0 {
            self.each(|reporter, summary| reporter.test_done(test, summary))?;
        }
        Ok(())
    }
}
