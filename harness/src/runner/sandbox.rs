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

/// The place of a worker, which is replaced when it is lost or has served enough orders.
#[derive(Default)]
struct Post {
    link: Option<Link>,
    served: usize,
}

impl Post {
    /// Gives the outcome of an order. No worker serves more than `most`.
    fn exchange(
        &mut self,
        (most, start): (usize, impl FnOnce() -> Result<Link>),
        order: &Order,
        deadline: Duration,
    ) -> Result<Outcome> {
        self.served += 1;
        let mut link =
            self.link.take().filter(|_| !self.served.is_multiple_of(most)).map_or_else(start, Ok)?;
        link.send_order(order);
        let (mut outcome, is_fit) = match link.receive(deadline) {
            Ok(Reply::Done { outcome, spent }) => (outcome, !spent),
            other => {
                let fault = other.err().unwrap_or_else(Fault::out_of_turn);
                (link.lost(&fault).ok_or(fault)?, false)
            }
        };
        outcome.evidence_mut().output = link.take_output();
        self.link = is_fit.then_some(link);
        Ok(outcome)
    }
}

/// A worker that is restarted whenever needed. Make one per thread.
pub struct Sandbox {
    launcher: Launcher,
    post: Post,
}

impl Sandbox {
    /// `launcher` comes from [`crate::runner::Options::launcher`].
    pub fn new(launcher: Launcher) -> Self {
        Self { launcher, post: Post::default() }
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
        let link = self.post.link.take().map_or_else(|| self.launcher.start(), Ok)?;
        let link = self.post.link.insert(link);
        link.order(&Order::Caps)?;
        Ok(*link.caps.take().context("no device is open")?)
    }

    fn follow(&mut self, order: &Order, deadline: Duration) -> Result<Outcome> {
        self.post.exchange((PROGRAMS_PER_WORKER, || self.launcher.start()), order, deadline)
    }
}

/// Runs the first case of a test again and again, with one more variable in the worker's environment.
pub struct Repeater {
    launcher: Launcher,
    variable: [(String, OsString); 1],
    case: CaseRef,
    post: Post,
}

impl Repeater {
    pub fn new(launcher: Launcher, test: &str, variable: (String, OsString)) -> Result<Self> {
        let listed =
            Launcher { device: None, ..launcher.clone() }.start()?.ask(&Request::List { wimpy: false })?;
        let Reply::Tests(tests) = listed else { bail!(Fault::out_of_turn()) };
        let index = tests.iter().position(|it| it.info.name == test).context("the test is not registered")?;
        Ok(Self { launcher, variable: [variable], case: CaseRef(index as u32, 0), post: Post::default() })
    }

    /// Makes the next run the first of a new worker.
    pub fn start_afresh(&mut self) {
        self.post.link = None;
    }

    /// An error means no device, Ctrl-C, or that the case's kernels do not build.
    pub fn run(&mut self, deadline: Duration) -> Result<Outcome> {
        let start = || {
            let mut link = self.launcher.start_with(Depth::Latest, &self.variable)?;
            link.send(&Request::Build(vec![self.case]));
            match link.receive(SET_UP)? {
                Reply::Done { outcome, .. } => bail!("the kernels cannot be built: {}", outcome.message),
                _ => Ok(link),
            }
        };
        self.post.exchange((RUNS_PER_WORKER, start), &Order::Request(Request::Run(vec![self.case])), deadline)
    }
}
