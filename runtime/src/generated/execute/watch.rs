//! Callbacks: none runs too soon, each runs once, and those of one memory object run from the last to the first.

use crate::generated::program::Id;
use harness::{base::lock, cl::ClResult, kits::rendezvous::eventually, prelude::*};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Submission,
    End,
    Destruction,
}

struct Watch {
    of: Id,
    trigger: Trigger,
}

#[derive(Default)]
pub(super) struct Watches {
    all: Vec<Watch>,
    /// The index of each callback that has run, and the status that it was given.
    runs: Arc<Mutex<Vec<(usize, i32)>>>,
    /// What each sub-buffer or further reference keeps alive.
    parents: BTreeMap<Id, Id>,
    released: Vec<Id>,
    failed: Vec<Id>,
}

impl Watches {
    /// The callback of a new watch, which takes a status.
    fn watch(&mut self, of: Id, trigger: Trigger) -> impl Fn(i32) + use<> {
        let (index, runs) = (self.all.len(), self.runs.clone());
        self.all.push(Watch { of, trigger });
        move |status| lock(&runs).push((index, status))
    }

    pub fn on_event(&mut self, of: Id, event: &Event, status: i32) -> ClResult<()> {
        let log = self.watch(of, if status == CL_COMPLETE { Trigger::End } else { Trigger::Submission });
        event.on(status, move |_, status| log(status))
    }

    pub fn on_destruction(&mut self, of: Id, memory: &Buffer<u8>) -> ClResult<()> {
        let log = self.watch(of, Trigger::Destruction);
        memory.on_destroy(move |_| log(CL_COMPLETE))
    }

    pub fn derived(&mut self, id: Id, parent: Id) {
        self.parents.insert(id, parent);
    }

    pub fn releasing(&mut self, id: Id) {
        self.released.push(id);
    }

    pub fn failing(&mut self, id: Id) {
        self.failed.push(id);
    }

    fn is_alive(&self, id: Id) -> bool {
        !self.released.contains(&id)
            || self.parents.iter().any(|(&child, &of)| of == id && self.is_alive(child))
    }

    /// The statuses that a callback has been given.
    fn statuses(&self, index: usize) -> Vec<i32> {
        lock(&self.runs).iter().filter(|run| run.0 == index).map(|run| run.1).collect()
    }

    fn none_ran(&self, t: &Ctx, fault: &str, is_too_soon: impl Fn(&Watch) -> bool) -> Result<()> {
        let mut watches = self.all.iter().enumerate().filter(|(_, watch)| is_too_soon(watch));
        watches.try_for_each(|(index, it)| {
            t.expect(self.statuses(index).is_empty(), format_args!("{fault}: {}", it.of))
        })
    }

    pub fn none_too_soon(&self, t: &Ctx) -> Result<()> {
        self.none_ran(t, "a live buffer was destroyed", |watch| {
            watch.trigger == Trigger::Destruction && self.is_alive(watch.of)
        })
    }

    pub fn silent(&self, t: &Ctx, held: &[Id]) -> Result<()> {
        self.none_ran(t, "the callback of a held command ran", |watch| {
            watch.trigger == Trigger::End && held.contains(&watch.of)
        })
    }

    /// After everything has ended and been released. Nothing says how soon a driver must destroy a buffer, and fixed
    /// tests wait for the callbacks of a submission.
    pub fn all_once(&self, t: &Ctx) -> Result<()> {
        let is_due = |(index, watch): (usize, &Watch)| {
            watch.trigger == Trigger::End && self.statuses(index).is_empty()
        };
        eventually(PATIENCE, || !self.all.iter().enumerate().any(is_due));
        for (index, &Watch { of, trigger }) in self.all.iter().enumerate() {
            let statuses = self.statuses(index);
            let fault = format_args!("the runs of a callback: that of {of} ran {} times", statuses.len());
            t.expect(statuses.len() == 1 || trigger != Trigger::End && statuses.is_empty(), fault)?;
            if let (Trigger::End, Some(&status)) = (trigger, statuses.first()) {
                let is_right = if self.failed.contains(&of) { status < 0 } else { status == CL_COMPLETE };
                t.expect(is_right, format_args!("the status that a callback got: {status} for {of}"))?;
            }
            if trigger == Trigger::Destruction {
                let runs = lock(&self.runs).clone();
                let order = Vec::from_iter(runs.iter().map(|run| run.0).filter(|&it| self.all[it].of == of));
                t.expect(
                    order.iter().rev().is_sorted(),
                    format_args!("the order of the destructor callbacks: {order:?}"),
                )?;
            }
        }
        Ok(())
    }
}
