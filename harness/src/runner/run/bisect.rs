//! `--bisect`: a run that could not judge the driver must not tell `git bisect run` that it is good, or bad.

use crate::{
    results::{
        baseline::Verdict,
        report::{Summary, text::counted},
    },
    runner::Options,
};
use anyhow::{Error, Result, ensure};
use std::fmt;

/// An error under `--bisect`.
#[derive(Debug)]
pub(crate) struct Unjudged(Error);

impl Unjudged {
    /// The exit status on which `git bisect run` skips a commit.
    pub const STATUS: u8 = 125;
}

impl fmt::Display for Unjudged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for Unjudged {}

impl Options {
    /// Marks an error that ends a run, so that it gives the exit status 125 under `--bisect`.
    pub fn unjudged(&self, error: Error) -> Error {
        if self.bisect { Unjudged(error).into() } else { error }
    }
}

/// A failure of the driver is a judgement, whatever became of the other cases.
pub(super) fn ensure_judged(summary: &Summary) -> Result<()> {
    let missing = summary.all.count(|verdict| verdict == Verdict::Missing);
    if summary.all.count(Verdict::is_failure) == missing {
        ensure!(missing == 0, "--bisect cannot judge the driver with {} Missing", counted(missing, "case"));
        ensure!(summary.all.ran() > 0, "--bisect cannot judge the driver, since no case ran");
    }
    Ok(())
}
