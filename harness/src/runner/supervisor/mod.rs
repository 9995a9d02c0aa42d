//! The supervisor: deals batches to workers and passes each result on as it arrives.

mod blame;
mod harm;
mod head_start;
mod seat;

pub use head_start::HeadStart;

use crate::{
    base::{Outcome, lock, sys},
    results::baseline::Verdict,
    runner::{
        Launcher,
        plan::{Batch, Planned},
        protocol::ListedTest,
        select::Case,
    },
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

/// Who takes a run's results, and has its baseline.
pub(crate) trait Audience {
    /// Says whether the run is to go on.
    fn report(&mut self, case: Case, outcome: Outcome) -> bool;
    fn judge(&self, name: &str, outcome: &Outcome) -> Verdict;
}

/// One without a baseline.
impl<F: FnMut(Case, Outcome) -> bool> Audience for F {
    fn report(&mut self, case: Case, outcome: Outcome) -> bool {
        self(case, outcome)
    }

    fn judge(&self, _: &str, outcome: &Outcome) -> Verdict {
        outcome.status.into()
    }
}

enum Message {
    Result(Case, Outcome),
    Question(String, Outcome, mpsc::Sender<Verdict>),
}

/// A seat's way to ask the baseline, which stays on the supervisor's thread.
#[derive(Clone)]
struct Judge(mpsc::SyncSender<Message>);

impl Judge {
    /// The verdict that the case would get with this outcome.
    fn ask(&self, planned: &Planned, outcome: &Outcome) -> Verdict {
        let (sender, answer) = mpsc::channel();
        let _ = self.0.send(Message::Question(planned.case.name.clone(), outcome.clone(), sender));
        answer.recv().unwrap_or(outcome.status.into())
    }
}

impl Supervisor<'_> {
    /// Runs the batches and calls `report` on this thread for each finished case, until it returns false.
    /// An error says why cases were left unrun.
    pub fn run(&self, batches: Vec<Batch>, mut report: impl FnMut(Case, Outcome) -> bool) -> Result<()> {
        self.run_for(batches, &mut report)
    }

    pub(crate) fn run_for(&self, batches: Vec<Batch>, audience: &mut impl Audience) -> Result<()> {
        let seats = self.jobs.min(batches.len());
        let (queue, machine) = (Mutex::new(batches.into_iter()), RwLock::new(()));
        let next = || lock(&queue).next().filter(|_| !sys::interrupted());
        let (sender, messages) = mpsc::sync_channel(1024);
        thread::scope(|scope| {
            let threads = Vec::from_iter(vec![sender; seats].into_iter().map(|sender| {
                let mut seat = Seat::new(self, &machine, Judge(sender.clone()));
                scope.spawn(move || -> Result<()> {
                    while let Some(batch) = next() {
                        blame::run(&mut seat, &batch, &mut |planned, outcome| {
                            let _ = sender.send(Message::Result(planned.case.clone(), outcome));
                        })?;
                        seat.end_batch();
                    }
                    Ok(())
                })
            }));
            for message in messages {
                match message {
                    Message::Result(case, outcome) => {
                        if !audience.report(case, outcome) {
                            sys::interrupt();
                        }
                    }
                    Message::Question(name, outcome, answer) => {
                        _ = answer.send(audience.judge(&name, &outcome))
                    }
                }
            }
            threads.into_iter().try_for_each(|thread| thread.join().expect("a seat does not panic"))
        })
    }

    fn test(&self, case: &Case) -> &ListedTest {
        &self.tests[case.area][case.at.0 as usize]
    }
}
