//! A record of the callbacks that a driver has made.

use super::EVENTUALLY;
use anyhow::{bail, ensure};
use harness::{
    base::lock,
    cl::ClResult,
    kits::{hold::status_name, rendezvous::eventually},
    prelude::*,
};
use std::sync::{Arc, Mutex, MutexGuard};

/// One registered callback.
#[derive(Debug, Default)]
pub struct Entry {
    pub registered_for: i32,
    /// The status that each call was given.
    pub statuses: Vec<i32>,
    /// What went wrong inside a call.
    pub fault: Option<String>,
}

#[derive(Clone, Default)]
pub struct Calls(Arc<Mutex<Vec<Entry>>>);

impl Calls {
    pub fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        lock(&self.0)
    }

    #[track_caller]
    pub fn register(&self, event: &Event, status: i32) -> ClResult<()> {
        self.register_doing(event, status, |_| Ok(()))
    }

    /// The call is recorded when `work` has returned.
    #[track_caller]
    pub fn register_doing(
        &self,
        event: &Event,
        status: i32,
        work: impl Fn(&Event) -> Result<()> + Send + Sync + 'static,
    ) -> ClResult<()> {
        let (calls, handle, mut entries) = (self.clone(), event.raw() as usize, self.entries());
        let index = entries.len();
        entries.push(Entry { registered_for: status, ..Entry::default() });
        drop(entries);
        event.on(status, move |event, status| {
            let fault = if event.raw() as usize == handle {
                work(event).err().map(|error| format!("{error:#}"))
            } else {
                Some("it was given another event".into())
            };
            let entry = &mut calls.entries()[index];
            entry.statuses.push(status);
            entry.fault = entry.fault.take().or(fault);
        })
    }

    /// Gives every callback time to be called.
    pub fn wait(&self) {
        eventually(EVENTUALLY, || self.entries().iter().all(|entry| !entry.statuses.is_empty()));
    }

    /// Waits, and checks that every callback was called once, with the status that it was registered for.
    pub fn expect_all(&self, t: &Ctx) -> Result<()> {
        self.wait();
        self.entries()
            .iter()
            .try_for_each(|entry| t.check(entry.called_once(|status| status == entry.registered_for)))
    }

    /// For an event that has not got past `CL_SUBMITTED`.
    pub fn none_is_early(&self) -> Result<()> {
        match self
            .entries()
            .iter()
            .find(|entry| entry.registered_for < CL_SUBMITTED && !entry.statuses.is_empty())
        {
            Some(entry) => {
                bail!("a {} callback was called before its time", status_name(entry.registered_for))
            }
            None => Ok(()),
        }
    }
}

impl Entry {
    pub fn called_once(&self, is_right: impl Fn(i32) -> bool) -> Result<()> {
        let name = status_name(self.registered_for);
        if let Some(fault) = &self.fault {
            bail!("in a {name} callback: {fault}");
        }
        match self.statuses[..] {
            [] => bail!("a {name} callback was not called within {EVENTUALLY:?}"),
            [status] => {
                ensure!(is_right(status), "a {name} callback was called with {}", status_name(status))
            }
            _ => bail!("a {name} callback was called {} times", self.statuses.len()),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(registered_for: i32, statuses: &[i32]) -> Entry {
        Entry { registered_for, statuses: statuses.into(), fault: None }
    }

    #[test]
    fn only_one_call_with_the_right_status_passes() {
        let judge = |entry: Entry| entry.called_once(|status| status == -5).is_ok();
        assert!(judge(entry(CL_COMPLETE, &[-5])));
        assert!(![&[][..], &[0], &[-5, -5]].iter().any(|statuses| judge(entry(CL_COMPLETE, statuses))));
        assert!(!judge(Entry { fault: Some("stale data".into()), ..entry(CL_COMPLETE, &[-5]) }));
    }

    #[test]
    fn a_held_command_may_have_been_submitted_but_not_started() {
        let calls = Calls::default();
        calls.entries().extend([entry(CL_SUBMITTED, &[CL_SUBMITTED]), entry(CL_COMPLETE, &[])]);
        assert!(calls.none_is_early().is_ok());
        calls.entries().push(entry(CL_RUNNING, &[CL_RUNNING]));
        assert!(calls.none_is_early().is_err());
    }
}
