//! The supervisor: deals batches to workers and passes each result on as it arrives.

mod blame;
mod head_start;
mod seat;

pub use head_start::HeadStart;

use crate::{
    base::{Outcome, lock, sys},
    runner::{Launcher, plan::Batch, protocol::ListedTest, select::Case},
};
use anyhow::Result;
use seat::Seat;
use std::{
    sync::{Mutex, RwLock, mpsc},
    thread,
    time::Duration,
};

/// The deadline of a build, and of a case whose test sets none.
const TIMEOUT: Duration = Duration::from_secs(60);

/// What all workers of a run share.
pub struct Supervisor<'a> {
    /// Per area, how to start a worker and what its tests are.
    pub launchers: &'a [Launcher],
    pub tests: &'a [Vec<ListedTest>],
    pub jobs: usize,
    pub head_start: HeadStart,
    /// `--timeout`.
    pub timeout: Option<Duration>,
    /// The command that runs these cases again.
    pub replay: &'a (dyn Fn(&[&str]) -> String + Sync),
}

impl Supervisor<'_> {
    /// Runs the batches and calls `report` on this thread for each finished case, until it returns false.
    /// An error says why cases were left unrun.
    pub fn run(&self, batches: Vec<Batch>, mut report: impl FnMut(Case, Outcome) -> bool) -> Result<()> {
        let seats = self.jobs.min(batches.len());
        let (queue, machine) = (Mutex::new(batches.into_iter()), RwLock::new(()));
        let next = || lock(&queue).next().filter(|_| !sys::interrupted());
        let (sender, results) = mpsc::sync_channel(1024);
        thread::scope(|scope| {
            let threads = Vec::from_iter(vec![sender; seats].into_iter().map(|sender| {
                let mut seat = Seat::new(self, &machine);
                scope.spawn(move || -> Result<()> {
                    while let Some(batch) = next() {
                        let mut failed = false;
                        blame::run(&mut seat, &batch, &mut |planned, outcome| {
                            failed |= outcome.status.is_failure();
                            let _ = sender.send((planned.case.clone(), outcome));
                        })?;
                        // A driver that went wrong may have damaged its own state; later batches must not pay.
                        if failed {
                            seat.vacate();
                        }
                    }
                    Ok(())
                })
            }));
            for (case, outcome) in results {
                if !report(case, outcome) {
                    sys::interrupt();
                }
            }
            threads.into_iter().try_for_each(|thread| thread.join().expect("a seat does not panic"))
        })
    }

    fn test(&self, case: &Case) -> &ListedTest {
        &self.tests[case.area][case.at.0 as usize]
    }
}
