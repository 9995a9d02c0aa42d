//! Proof of an ordering: what is held behind a user event must not have started, however long one waits.
//!
//! Calls that might block are made on another thread. If they are slow, a check is lost, but none goes wrong.

use super::{job::Job, rig::Rig};
use anyhow::{bail, ensure};
use harness::{cl::error_name, kits::rendezvous::blocks_until, prelude::*};
use std::{
    sync::mpsc,
    thread::{self, Scope},
    time::Duration,
};

/// The time that a command gets to run although it is held.
const TEMPTATION: Duration = Duration::from_millis(2);
/// Some drivers run the queue inside `clFlush`, which then lasts until the user events are set.
const FLUSH: Duration = Duration::from_millis(50);
/// Nothing promises that the spare queue moves while another is held.
const PROBE: Duration = Duration::from_millis(250);
/// The bound on what must happen sooner or later.
pub const EVENTUALLY: Duration = Duration::from_secs(5);

pub fn status_name(status: i32) -> String {
    let names = ["CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"];
    usize::try_from(status)
        .ok()
        .and_then(|index| names.get(index))
        .map_or_else(|| error_name(status), |&name| name.into())
}

/// A user event, and the jobs that cannot start before it is set.
pub struct Stage<'a> {
    pub gate: &'a UserEvent,
    pub held: Vec<&'a Job>,
}

/// Flushes the queues, checks that the jobs are held, and completes the user event.
pub fn release(rig: &Rig, queues: &[&Queue], gate: &UserEvent, held: &[&Job]) -> Result<()> {
    release_in_turn(rig, queues, &[Stage { gate, held: held.into() }], || Ok(()))
}

/// Like [`release`], stage by stage. `also` is one more check before each user event is set.
pub fn release_in_turn(
    rig: &Rig,
    queues: &[&Queue],
    stages: &[Stage],
    also: impl Fn() -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        let flush = start(scope, || queues.iter().try_for_each(|queue| queue.flush()));
        let flushed = flush.recv_timeout(FLUSH).ok();
        let mut verdict = Ok(());
        for stage in stages {
            let check = || {
                if flushed.is_some() {
                    start(scope, || probe(&rig.spare, &stage.held)).recv_timeout(PROBE).unwrap_or(Ok(()))?;
                }
                stage.held.iter().try_for_each(|job| has_not_started(job))?;
                also()
            };
            // Every user event is set even after a failure, or the other threads might never end.
            verdict =
                verdict.and_then(|()| rig.t.check(check())).and(stage.gate.complete().map_err(Into::into));
        }
        verdict.and(flushed.map_or_else(|| flush.recv(), Ok)?.map_err(Into::into))
    })
}

fn start<'s, R: Send + 's>(
    scope: &'s Scope<'s, '_>,
    work: impl FnOnce() -> R + Send + 's,
) -> mpsc::Receiver<R> {
    let (sender, result) = mpsc::channel();
    scope.spawn(move || drop(sender.send(work())));
    result
}

fn probe(spare: &Queue, held: &[&Job]) -> Result<()> {
    // By the time that a later command has run, a busy driver has had its chance too.
    spare.enqueue().marker()?.wait()?;
    thread::sleep(TEMPTATION);
    for job in held {
        ensure!(!job.shows_effect(spare)?, "the {} wrote its target while it had to wait", job.command);
    }
    Ok(())
}

fn has_not_started(job: &Job) -> Result<()> {
    match job.try_event().map(Event::status).transpose()? {
        None | Some(CL_QUEUED | CL_SUBMITTED) => Ok(()),
        Some(status) => bail!("the {} was {} while it had to wait", job.command, status_name(status)),
    }
}

/// Makes a call that must wait for the user event, which another thread sets a little later. Gives whether it did.
pub fn waits_for(gate: &UserEvent, call: impl FnOnce() -> Result<()>) -> Result<bool> {
    let (result, waited) = blocks_until(TEMPTATION * 2, || gate.complete(), call)?;
    result.map(|()| waited)
}
