//! Reporters: each reads the same stream of results.

mod abridge;
pub(crate) mod cts_json;
mod deqp_runner;
mod detachable;
mod files;
pub mod folder;
pub mod groups;
mod html;
mod in_order;
mod junit;
pub mod overview;
mod plain;
mod races;
mod stream;
mod summary;
mod terminal;
pub mod text;

pub use cts_json::CtsJson;
pub use detachable::Detachable;
pub use files::{Files, write_reports};
pub use in_order::InOrder;
pub use plain::Plain;
pub use stream::Stream;
pub use summary::{Summary, Tally};
pub use terminal::Terminal;

use crate::results::{Conditions, Header, Record};
use anyhow::Result;
use std::{
    env,
    io::{self, IsTerminal},
    time::Duration,
};

/// The reporter of standard output.
pub fn console() -> Box<dyn Reporter> {
    if io::stdout().is_terminal() { Box::<Terminal>::default() } else { InOrder::boxed(Box::new(Plain)) }
}

/// [`console`], for a run with this `--timeout`, which deqp-runner may have started.
pub(crate) fn console_of_run(timeout: Option<Duration>) -> Box<dyn Reporter> {
    match env::var_os("DEQP_RUNNER_THREAD") {
        Some(_) => InOrder::boxed(Box::new(deqp_runner::DeqpRunner::new(timeout))),
        None => console(),
    }
}

/// A consumer of a run's events.
pub trait Reporter {
    /// Comes before [`Self::start`].
    fn prepare(&mut self, _conditions: &Conditions) {}
    /// `cost` is the sum of the estimates of all cases that will run.
    fn start(&mut self, header: &Header, cost: u64) -> Result<()>;
    /// A line about the run as a whole, to go under its heading.
    fn notice(&mut self, _line: &str) -> Result<()> {
        Ok(())
    }
    /// `cost` is this case's part of that sum.
    fn case(&mut self, record: &Record, cost: u32, summary: &Summary) -> Result<()>;
    /// The last case of a test has its result.
    fn test_done(&mut self, _test: &str, _summary: &Summary) -> Result<()> {
        Ok(())
    }
    fn finish(&mut self, summary: &Summary) -> Result<()>;
}
