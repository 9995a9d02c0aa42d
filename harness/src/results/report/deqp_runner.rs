//! Standard output under deqp-runner, which has two habits that the CTS's lines alone do not suit.
//!
//! It kills a program that prints no new result for 60 s, and one case may hang for as long. So a silence is
//! broken by a passing line `still_running_N`.
//!
//! It runs a failed program again, pairs the two lists of results by position, and excuses each pair that differs
//! as a flake. So a failed test must have the same place in every run, whatever the others do. Tests come in a fixed
//! order, and from the first failed one on they wait for the end, and for a round number of those lines.

use super::{Plain, Reporter, Summary};
use crate::{
    base::Status,
    results::{Header, Record},
};
use anyhow::Result;
use std::{
    io::{self, Write},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

/// How long deqp-runner waits by default.
const PATIENCE: Duration = Duration::from_secs(60);
/// A failing run has this many signs of life, or this many times a power of four.
const SIGNS: usize = 16;
/// A run that takes up to this many times its estimate has as many as a quick one.
const SLOWNESS: u64 = 4;

pub(super) struct DeqpRunner {
    /// Tells the thread that a result was printed. It ends when this is dropped, and gives its count of signs.
    pulse: Option<(Sender<()>, JoinHandle<usize>)>,
    silence: Duration,
    /// The most signs that the run is expected to need.
    expected: usize,
    /// The first failed test and all after it.
    held: Vec<String>,
}

fn sign_of_life(number: usize) -> io::Result<()> {
    writeln!(io::stdout(), "still_running_{number} passed")
}

impl DeqpRunner {
    /// `timeout` is our `--timeout`. Whoever shortens it may have shortened deqp-runner's to match.
    pub fn new(timeout: Option<Duration>) -> Self {
        let silence = timeout.unwrap_or(PATIENCE).min(PATIENCE) / 2;
        let (printed, results) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut signs = 0;
            loop {
                match results.recv_timeout(silence) {
                    Ok(()) => {}
                    Err(RecvTimeoutError::Timeout) if sign_of_life(signs + 1).is_ok() => signs += 1,
                    Err(_) => return signs,
                }
            }
        });
        Self { pulse: Some((printed, thread)), silence, expected: 0, held: Vec::new() }
    }
}

impl Reporter for DeqpRunner {
    fn start(&mut self, header: &Header, cost: u64) -> Result<()> {
        self.expected = (u128::from(SLOWNESS * cost) / self.silence.max(PATIENCE / 60).as_millis()) as usize;
        Plain.start(header, cost)
    }

    fn notice(&mut self, line: &str) -> Result<()> {
        Plain.notice(line)
    }

    fn case(&mut self, _: &Record, _: u32, _: &Summary) -> Result<()> {
        Ok(())
    }

    fn test_done(&mut self, test: &str, summary: &Summary) -> Result<()> {
        let tally = &summary.tests[test];
        if tally.has_failure() || !self.held.is_empty() {
            self.held.push(test.into());
            return Ok(());
        }
        // deqp-runner does not see a skipped test.
        if let Some((printed, _)) = self.pulse.as_ref().filter(|_| tally.worst() > Some(Status::Skip)) {
            let _ = printed.send(());
        }
        Plain.test_done(test, summary)
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        let signs = self.pulse.take().map_or(0, |(printed, thread)| {
            drop(printed);
            thread.join().expect("printing does not panic")
        });
        if summary.all.has_failure() {
            let round =
                (0..).map(|power| SIGNS << (2 * power)).find(|&round| round >= signs.max(self.expected));
            (signs + 1..=round.unwrap_or(signs)).try_for_each(sign_of_life)?;
        }
        self.held.iter().try_for_each(|test| Plain.test_done(test, summary))?;
        Plain.finish(summary)
    }
}
