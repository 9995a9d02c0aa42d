//! Runs recipes and cases in a worker, for tools that must survive what crashes or hangs the driver.

use crate::{
    base::{Outcome, trace::Depth},
    device::Caps,
    runner::{
        Launcher, Link,
        link::{Fault, SET_UP},
        protocol::{CaseRef, Order, Reply, Request},
    },
    source::Recipe,
};
use anyhow::{Context, Result, bail};
use std::{ffi::OsString, time::Duration};

/// Drivers leak with every program, so a worker is replaced after this many.
pub(crate) const PROGRAMS_PER_WORKER: usize = 100;
/// They leak far less with a case that builds nothing.
const RUNS_PER_WORKER: usize = 2000;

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
        self.follow(&Order::Request(Request::Follow(recipe.clone())), deadline)
    }

    /// The same, with the source turned into SPIR-V first. It gives Skip without the tools for that.
    pub fn run_through_spirv(&mut self, recipe: &Recipe, deadline: Duration) -> Result<Outcome> {
        self.follow(&Order::FollowThroughSpirV(recipe.clone()), deadline)
    }

    /// What the device claims.
    pub fn caps(&mut self) -> Result<Caps> {
        let link = self.link.take().map_or_else(|| self.launcher.start(), Ok)?;
        let link = self.link.insert(link);
        link.order(&Order::Caps)?;
        Ok(*link.caps.take().context("no device is open")?)
    }

    fn follow(&mut self, order: &Order, deadline: Duration) -> Result<Outcome> {
        self.programs += 1;
        let kept = self.link.take().filter(|_| !self.programs.is_multiple_of(PROGRAMS_PER_WORKER));
        let link = kept.map_or_else(|| self.launcher.start(), Ok)?;
        let outcome;
        (outcome, self.link) = exchange(link, order, deadline)?;
        Ok(outcome)
    }
}

/// Runs the first case of a test again and again, with one more variable in the worker's environment.
pub struct Repeater {
    launcher: Launcher,
    variable: [(String, OsString); 1],
    case: CaseRef,
    link: Option<Link>,
    runs: usize,
}

impl Repeater {
    pub fn new(launcher: Launcher, test: &str, variable: (String, OsString)) -> Result<Self> {
        let listed =
            Launcher { device: None, ..launcher.clone() }.start()?.ask(&Request::List { wimpy: false })?;
        let Reply::Tests(tests) = listed else { bail!(Fault::out_of_turn()) };
        let index = tests.iter().position(|it| it.info.name == test).context("the test is not registered")?;
        Ok(Self { launcher, variable: [variable], case: CaseRef(index as u32, 0), link: None, runs: 0 })
    }

    /// Makes the next run the first of a new worker.
    pub fn start_afresh(&mut self) {
        self.link = None;
    }

    /// An error means no device, Ctrl-C, or that the case's kernels do not build.
    pub fn run(&mut self, deadline: Duration) -> Result<Outcome> {
        self.runs += 1;
        let kept = self.link.take().filter(|_| !self.runs.is_multiple_of(RUNS_PER_WORKER));
        let link = kept.map_or_else(|| self.start(), Ok)?;
        let outcome;
        (outcome, self.link) = exchange(link, &Order::Request(Request::Run(vec![self.case])), deadline)?;
        Ok(outcome)
    }

    fn start(&self) -> Result<Link> {
        let mut link = self.launcher.start_with(Depth::Latest, &self.variable)?;
        link.send(&Request::Build(vec![self.case]));
        match link.receive(SET_UP)? {
            Reply::Done { outcome, .. } => bail!("the kernels cannot be built: {}", outcome.message),
            _ => Ok(link),
        }
    }
}

/// Gives the outcome of a request, and the worker if it is still fit.
fn exchange(mut link: Link, order: &Order, deadline: Duration) -> Result<(Outcome, Option<Link>)> {
    link.send_order(order);
    let (mut outcome, is_fit) = match link.receive(deadline) {
        Ok(Reply::Done { outcome, spent }) => (outcome, !spent),
        other => {
            let fault = other.err().unwrap_or_else(Fault::out_of_turn);
            (link.lost(&fault).ok_or(fault)?, false)
        }
    };
    outcome.evidence_mut().output = link.take_output();
    Ok((outcome, is_fit.then_some(link)))
}
