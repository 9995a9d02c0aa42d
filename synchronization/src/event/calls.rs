//! A record of the callbacks that a driver has made.

use super::EVENTUALLY;
use anyhow::{Error, anyhow};
use harness::{
    base::{
        lock,
        trace::{self, CallbackRule, Check},
    },
    cl::ClResult,
    device::Version,
    kits::{hold::status_name, rendezvous::eventually},
    prelude::*,
};
use std::sync::{
    Arc, Mutex, MutexGuard,
    atomic::{AtomicBool, Ordering},
};

/// One registered callback.
#[derive(Debug, Default)]
pub struct Entry {
    pub registered_for: i32,
    /// The status that each call was given.
    pub statuses: Vec<i32>,
    /// What went wrong inside a call.
    pub fault: Option<Error>,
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

    /// The call is recorded when `work` has returned. A second call does not repeat the work.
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
        let is_first = AtomicBool::new(true);
        event.on(status, move |event, status| {
            let fault = if event.raw() as usize != handle {
                Some(anyhow!("callback given another event"))
            } else if is_first.swap(false, Ordering::Relaxed) {
                work(event).err()
            } else {
                None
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

    /// Waits, checks that every callback was called once with the right status, and goes on. Says whether all have
    /// done their work.
    pub fn have_worked(&self, t: &Ctx) -> Result<bool> {
        self.wait();
        self.entries().iter_mut().try_fold(true, |all, entry| {
            let (version, registered_for) = (t.caps().version, entry.registered_for);
            Ok(entry.judge(t, |status| may_be_given(version, registered_for, status))? && all)
        })
    }

    /// Like [`Self::have_worked`], where nothing depends on the work.
    pub fn expect_all(&self, t: &Ctx) -> Result<()> {
        self.have_worked(t).map(drop)
    }

    /// For an event that has not got past `CL_SUBMITTED`.
    pub fn none_is_early(&self) -> Result<()> {
        match self
            .entries()
            .iter()
            .find(|entry| entry.registered_for < CL_SUBMITTED && !entry.statuses.is_empty())
        {
            Some(entry) => {
                let name = status_name(entry.registered_for);
                entry.breaks(
                    CallbackRule::NotYetCalled,
                    format!("early callback: one for {name} was called before its time"),
                )
            }
            None => Ok(()),
        }
    }
}

impl Entry {
    /// Judges the callback and goes on. Says whether it was called and did its work.
    pub fn judge(&mut self, t: &Ctx, is_right: impl Fn(i32) -> bool) -> Result<bool> {
        let has_worked = !self.statuses.is_empty() && self.fault.is_none();
        let name = status_name(self.registered_for);
        t.go_on(self.fault.take().map_or(Ok(()), Err).with_context(|| format!("in a {name} callback")))?;
        t.go_on(t.check(self.called_once()))?;
        t.go_on(t.check(self.was_given(is_right)))?;
        Ok(has_worked)
    }

    fn called_once(&self) -> Result<()> {
        let name = status_name(self.registered_for);
        match self.statuses.len() {
            0 => self.breaks(
                CallbackRule::CalledOnce,
                format!("{name} callback not called: there was no call within {EVENTUALLY:?}"),
            ),
            1 => Ok(()),
            count => self.breaks(
                CallbackRule::CalledOnce,
                format!("{name} callback repeated: it was called {count} times"),
            ),
        }
    }

    pub fn was_given(&self, is_right: impl Fn(i32) -> bool) -> Result<()> {
        match self.statuses.iter().find(|&&status| !is_right(status)) {
            Some(&status) => {
                let [name, given] = [self.registered_for, status].map(status_name);
                let right = Vec::from_iter((-1..=CL_QUEUED).filter(|&status| is_right(status)));
                let named = Vec::from_iter(right.iter().filter(|&&it| it >= 0).map(|&it| status_name(it)));
                let expected = if named.is_empty() { "the event's error".into() } else { named.join(" or ") };
                self.breaks(
                    CallbackRule::Given(right),
                    format!("{name} callback status: expected {expected}, got {given}"),
                )
            }
            None => Ok(()),
        }
    }

    fn breaks(&self, rule: CallbackRule, message: String) -> Result<()> {
        Err(trace::failed(Check::Callback { registered_for: self.registered_for, rule }, message))
    }
}

/// Whether a callback of a command that succeeds may be given `status`. The texts of 1.2 and 2.0 pass the
/// command's status, which may have moved on. That of 2.2 passes the registered one.
fn may_be_given(version: Version, registered_for: i32, status: i32) -> bool {
    status == registered_for || (version < Version(2, 2) && (CL_COMPLETE..registered_for).contains(&status))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(registered_for: i32, statuses: &[i32]) -> Entry {
        Entry { registered_for, statuses: statuses.into(), fault: None }
    }

    #[test]
    fn only_one_call_with_the_right_status_passes() {
        let judge = |entry: Entry| entry.called_once().and(entry.was_given(|status| status == -5)).is_ok();
        assert!(judge(entry(CL_COMPLETE, &[-5])));
        assert!(![&[][..], &[0], &[-5, -5]].iter().any(|statuses| judge(entry(CL_COMPLETE, statuses))));
    }

    #[test]
    fn before_2_2_a_callback_may_be_given_any_status_that_was_reached() {
        let allowed = |version| {
            [CL_QUEUED, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, -5]
                .map(|status| may_be_given(version, CL_SUBMITTED, status))
        };
        assert_eq!(allowed(Version(1, 2)), [false, true, true, true, false]);
        assert_eq!(allowed(Version(2, 2)), [false, true, false, false, false]);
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
