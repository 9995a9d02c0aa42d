//! Runs recipes in a worker, for tools that must survive a kernel that crashes or hangs the driver.

use crate::{
    base::Outcome,
    runner::{
        Launcher, Link,
        link::Fault,
        protocol::{Reply, Request},
    },
    source::Recipe,
};
use anyhow::Result;
use std::time::Duration;

/// Drivers leak with every program, so a worker is replaced after this many.
pub(crate) const PROGRAMS_PER_WORKER: usize = 100;

/// A worker that is restarted whenever needed. Make one per thread.
pub struct Sandbox {
    launcher: Launcher,
    link: Option<Link>,
    programs: usize,
}

impl Sandbox {
    /// `launcher` comes from [`crate::runner::Options::launcher`].
    pub fn new(launcher: Launcher) -> Self {
        Self { launcher, link: None, programs: 0 }
    }

    /// Builds and launches, each within `deadline`. An error means no device, or Ctrl-C.
    pub fn run(&mut self, recipe: &Recipe, deadline: Duration) -> Result<Outcome> {
        self.programs += 1;
        let kept = self.link.take().filter(|_| !self.programs.is_multiple_of(PROGRAMS_PER_WORKER));
        let mut link = kept.map_or_else(|| self.launcher.start(), Ok)?;
        link.send(&Request::Follow(recipe.clone()));
        let fault = match link.receive(deadline) {
            Ok(Reply::Done { mut outcome, spent }) => {
                outcome.evidence_mut().output = link.take_output();
                self.link = (!spent).then_some(link);
                return Ok(outcome);
            }
            Ok(_) => Fault::out_of_turn(),
            Err(fault) => fault,
        };
        let mut outcome = link.lost(&fault).ok_or(fault)?;
        outcome.evidence_mut().output = link.take_output();
        Ok(outcome)
    }
}
