//! Proof of an ordering: what is held behind a user event, its gate, must not start, however long one waits.
//!
//! Some drivers start a queue only at a flush. Others run it inside `clFlush`, which then lasts until the gate is
//! set. So a held queue must be flushed, and never by the thread that sets the gate. No length of a pause can make
//! a correct driver fail.

use super::rendezvous::{self, blocks_until};
use crate::{
    base::trace::{self, Check},
    cl::{ClResult, Event, Queue, UserEvent, consts::*, error_name},
    suite::Ctx,
};
use anyhow::{Result, ensure};
use std::{
    sync::{Arc, mpsc},
    thread::{self, Scope},
    time::Duration,
};

/// Nothing promises that the spare queue moves while another is held.
const PROBE: Duration = Duration::from_millis(250);
/// The name of the finding. Which command is seen first, and by which sign, is a matter of timing.
const EARLY: &str = "a held command started";

#[derive(Clone, Copy)]
struct Pauses {
    /// After this long, a flush is taken to last until the gate is set.
    flush: Duration,
    /// The time that a command gets to run although it is held.
    command: Duration,
    /// The time that a call gets to return although it must block.
    call: Duration,
}

const USUAL: Pauses = Pauses {
    flush: Duration::from_millis(50),
    command: Duration::from_millis(2),
    call: Duration::from_millis(20),
};
const BRIEF: Pauses = Pauses {
    flush: Duration::from_millis(5),
    command: Duration::from_micros(100),
    call: Duration::from_millis(4),
};

/// A command that has been enqueued and has to wait. Its [`Event`] is enough.
pub trait Held: Sync {
    /// Its event, if it was asked for one.
    fn try_event(&self) -> Option<&Event>;

    /// What messages call it.
    fn name(&self) -> &str {
        "command"
    }

    /// Whether its target has been written, as seen through a queue that is not held.
    fn shows_effect(&self, _spare: &Queue) -> ClResult<bool> {
        Ok(false)
    }
}

impl Held for Event {
    fn try_event(&self) -> Option<&Event> {
        Some(self)
    }
}

/// A gate, and the commands that cannot start before it is set.
pub struct Stage<'a, H> {
    pub gate: &'a UserEvent,
    pub held: Vec<&'a H>,
}

/// The queues that have commands behind a gate.
#[must_use]
pub struct Hold<'a> {
    t: &'a Ctx<'a>,
    queues: Vec<&'a Queue>,
    spare: Option<&'a Queue>,
    pauses: Pauses,
}

impl<'a> Hold<'a> {
    /// The queues are flushed in this order, so one that waits for another comes after it.
    pub fn new(t: &'a Ctx<'a>, queues: &[&'a Queue]) -> Self {
        Self { t, queues: queues.into(), spare: None, pauses: USUAL }
    }

    /// Looks through this idle queue instead of the worker's spare one, as another context must.
    pub fn through(self, spare: &'a Queue) -> Self {
        Self { spare: Some(spare), ..self }
    }

    /// Shortens the pauses, for a test that holds the same kind of command in hundreds of cases.
    pub fn briefly(self) -> Self {
        Self { pauses: BRIEF, ..self }
    }

    /// Flushes the queues, checks that no held command has started, and completes the gate.
    pub fn release<H: Held>(self, gate: &UserEvent, held: &[&H]) -> Result<()> {
        self.release_after(gate, held, || Ok(()))
    }

    /// Like [`Self::release`]. `last` runs just before the gate is set, and must not wait for a held queue.
    pub fn release_after<H: Held>(
        self,
        gate: &UserEvent,
        held: &[&H],
        last: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        self.release_in_turn(&[Stage { gate, held: held.into() }], last)
    }

    /// Like [`Self::release_after`], gate by gate.
    pub fn release_in_turn<H: Held>(
        self,
        stages: &[Stage<H>],
        mut last: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let t = self.t;
        let spare = self.spare.map_or_else(|| t.spare_queue(), Ok)?;
        thread::scope(|scope| {
            // Every gate is set even after a failure or a panic, or the other threads might never end.
            let _opener = OpenOnPanic(stages);
            let (flush, flushed) = self.flush(scope);
            let mut verdict = Ok(());
            for Stage { gate, held } in stages {
                let check = || {
                    if flushed.is_some() {
                        self.probe(scope, spare, held)?;
                    } else {
                        // A driver that runs its queues in the caller's thread may not bear a second caller.
                        self.unseen("held flush", "clFlush had not returned", held);
                    }
                    for command in held {
                        let status = command.try_event().map(Event::status).transpose()?;
                        status.map_or(Ok(()), |status| t.check(has_not_started(command.name(), status)))?;
                    }
                    Ok(())
                };
                verdict = verdict.and_then(|()| check()).and_then(|()| last());
                verdict = verdict.and(gate.complete().map_err(Into::into));
            }
            verdict.and(flushed.map_or_else(|| flush.recv(), Ok)?.map_err(Into::into))
        })
    }

    /// Gives the commands time to run, and looks at their targets.
    fn probe<'s, H: Held>(&self, scope: &'s Scope<'s, '_>, spare: &'s Queue, held: &'s [&H]) -> Result<()> {
        let (pause, awaited) = (self.pauses.command, Arc::new(()));
        let still_awaited = Arc::downgrade(&awaited);
        let probe = start(scope, move || {
            // By the time that a later command has run, a busy driver has had its chance too.
            spare.enqueue().marker()?.wait()?;
            rendezvous::pause(pause);
            // Once the gate may be set, a look would race with the command.
            for command in held.iter().take_while(|_| still_awaited.strong_count() > 0) {
                let name = command.name();
                ensure!(!command.shows_effect(spare)?, "{EARLY}: the {name} wrote its target");
            }
            Ok(())
        });
        probe.recv_timeout(PROBE).unwrap_or_else(|_| {
            self.unseen("held probe", &format!("the look through another queue took over {PROBE:?}"), held);
            Ok(())
        })
    }

    /// Notes why no target was looked at. The events must then speak for the commands; without any, the case is
    /// inconclusive.
    fn unseen<H: Held>(&self, key: &str, why: &str, held: &[&H]) {
        self.t.note(key, format_args!("{why}, so no held target was looked at"));
        if !held.is_empty() && held.iter().all(|command| command.try_event().is_none()) {
            self.t.warn(format_args!("{why}, and no held command has an event"));
        }
    }

    /// Flushes the queues, makes a call that must wait for the gate, and says whether it did. Another thread sets
    /// the gate a little later.
    pub fn blocks(self, gate: &UserEvent, call: impl FnOnce() -> Result<()>) -> Result<bool> {
        thread::scope(|scope| {
            let (flush, flushed) = self.flush(scope);
            let (result, waited) = blocks_until(self.pauses.call, || gate.complete(), call)?;
            flushed.map_or_else(|| flush.recv(), Ok)??;
            result.map(|()| waited)
        })
    }

    /// Flushes on another thread. Gives the result too, unless the flush seems to last until the gate is set.
    fn flush<'s>(&'s self, scope: &'s Scope<'s, '_>) -> (mpsc::Receiver<ClResult<()>>, Option<ClResult<()>>) {
        let queues = &self.queues;
        let flush = start(scope, move || queues.iter().try_for_each(|queue| queue.flush()));
        let flushed = flush.recv_timeout(self.pauses.flush).ok();
        (flush, flushed)
    }
}

struct OpenOnPanic<'a, H>(&'a [Stage<'a, H>]);

impl<H> Drop for OpenOnPanic<'_, H> {
    fn drop(&mut self) {
        for stage in self.0.iter().filter(|_| thread::panicking()) {
            let _ = stage.gate.complete();
        }
    }
}

fn start<'s, R: Send + 's>(
    scope: &'s Scope<'s, '_>,
    work: impl FnOnce() -> R + Send + 's,
) -> mpsc::Receiver<R> {
    let (sender, result) = mpsc::channel();
    scope.spawn(move || drop(sender.send(work())));
    result
}

fn has_not_started(name: &str, status: i32) -> Result<()> {
    match status {
        CL_QUEUED | CL_SUBMITTED => Ok(()),
        _ => Err(trace::failed(
            Check::Answer { got: vec![status.into()], right: vec![CL_SUBMITTED.into()..=CL_QUEUED.into()] },
            format_args!("{EARLY}: the {name} was {}", status_name(status)),
        )),
    }
}

/// The name of an event's status, or of the error that it stands for.
pub fn status_name(status: i32) -> String {
    let names = ["CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"];
    usize::try_from(status)
        .ok()
        .and_then(|index| names.get(index))
        .map_or_else(|| error_name(status), |&name| name.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_command_is_queued_or_submitted() {
        let fault = |status| has_not_started("copy", status).err().map(|error| error.to_string());
        assert_eq!([fault(CL_QUEUED), fault(CL_SUBMITTED)], [None, None]);
        assert_eq!(fault(CL_RUNNING).unwrap(), "a held command started: the copy was CL_RUNNING");
        assert!(fault(CL_COMPLETE).unwrap().contains("CL_COMPLETE"));
        assert!(fault(CL_OUT_OF_RESOURCES).unwrap().contains("CL_OUT_OF_RESOURCES"));
    }
}
