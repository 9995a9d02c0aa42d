//! Standard output may go away during a run, with `head` or a closed terminal. The files must still be finished.

use super::{Reporter, Summary};
use crate::{
    base::sys,
    results::{Conditions, Header, Record},
};
use anyhow::{Context, Result};

/// A reporter whose first error stops the run as Ctrl-C would, and is told only at the end.
pub struct Detachable {
    console: Box<dyn Reporter>,
    written: Result<()>,
}

impl Detachable {
    pub fn boxed(console: Box<dyn Reporter>) -> Box<dyn Reporter> {
        Box::new(Self { console, written: Ok(()) })
    }

    fn tell(&mut self, event: impl FnOnce(&mut dyn Reporter) -> Result<()>) -> Result<()> {
        if self.written.is_ok() {
            self.written = event(&mut *self.console).inspect_err(|_| sys::interrupt());
        }
        Ok(())
    }
}

impl Reporter for Detachable {
    fn prepare(&mut self, conditions: &Conditions) {
        self.console.prepare(conditions);
    }

    fn start(&mut self, header: &Header, cost: u64) -> Result<()> {
        self.tell(|console| console.start(header, cost))
    }

    fn notice(&mut self, line: &str) -> Result<()> {
        self.tell(|console| console.notice(line))
    }

    fn case(&mut self, record: &Record, cost: u32, summary: &Summary) -> Result<()> {
        self.tell(|console| console.case(record, cost, summary))
    }

    fn test_done(&mut self, test: &str, summary: &Summary) -> Result<()> {
        self.tell(|console| console.test_done(test, summary))
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        self.tell(|console| console.finish(summary))?;
        std::mem::replace(&mut self.written, Ok(())).context("cannot write to standard output")
    }
}
