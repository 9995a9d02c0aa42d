//! Workers finish tests in any order. A log that is compared with another needs them in one.

use super::{Reporter, Summary};
use crate::results::{Conditions, Header, Record};
use anyhow::Result;
use std::collections::{BTreeSet, VecDeque};

/// A reporter that hears of the tests in the order of the header, each as soon as those before it are done.
pub struct InOrder {
    reporter: Box<dyn Reporter>,
    coming: VecDeque<String>,
    held: BTreeSet<String>,
}

impl InOrder {
    pub fn boxed(reporter: Box<dyn Reporter>) -> Box<dyn Reporter> {
        Box::new(Self { reporter, coming: VecDeque::new(), held: BTreeSet::new() })
    }
}

impl Reporter for InOrder {
    fn prepare(&mut self, conditions: &Conditions) {
        self.reporter.prepare(conditions);
    }

    fn start(&mut self, header: &Header, cost: u64) -> Result<()> {
        // Tests of one name in several areas are reported as one.
        let mut seen = BTreeSet::new();
        self.coming =
            header.tests.iter().map(|test| &test.name).filter(|&name| seen.insert(name)).cloned().collect();
        self.reporter.start(header, cost)
    }

    fn notice(&mut self, line: &str) -> Result<()> {
        self.reporter.notice(line)
    }

    fn case(&mut self, record: &Record, cost: u32, summary: &Summary) -> Result<()> {
        self.reporter.case(record, cost, summary)
    }

    fn test_done(&mut self, test: &str, summary: &Summary) -> Result<()> {
        self.held.insert(test.into());
        while let Some(test) = self.coming.front().and_then(|next| self.held.take(next)) {
            self.coming.pop_front();
            self.reporter.test_done(&test, summary)?;
        }
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        // A stored header may list a test that has no result, or lack one that has.
        let listed = Vec::from_iter(self.coming.iter().filter_map(|test| self.held.take(test)));
        listed.iter().chain(&self.held).try_for_each(|test| self.reporter.test_done(test, summary))?;
        self.reporter.finish(summary)
    }
}
