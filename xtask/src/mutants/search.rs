//! Looks for a test that catches a fault, and for a fault that a test catches, the likeliest first.

use super::{
    catchers::Catchers,
    matches,
    trial::{Catch, Finding, Mode, Rig},
};
use crate::layout::AREAS;
use anyhow::Result;
use faulty_layer::Fault;
use std::{sync::Mutex, thread};

/// How likely a test is to catch a fault, from most to least.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    Recorded,
    Hinted,
    SameArea,
}

pub struct Search<'a> {
    pub rig: &'a Rig,
    pub catchers: &'a Catchers,
    /// The modes to try, in order.
    pub modes: &'a [Mode],
}

impl Search<'_> {
    fn lead(&self, fault: &Fault, area: usize, test: &str) -> Option<Lead> {
        match () {
            () if self.catchers.pairs(test, fault.name) => Some(Lead::Recorded),
            () if matches(fault.hints, test) => Some(Lead::Hinted),
            () => (AREAS[area].0 == fault.area.name()).then_some(Lead::SameArea),
        }
    }

    /// The best that the tests with these leads show of a fault. It stops at the first catch.
    fn follow(&self, fault: &Fault, leads: &[Lead], mode: Mode) -> Result<Finding> {
        let mut best = Finding::NeverFired;
        for &lead in leads {
            for (area, (_, tests)) in self.rig.areas.iter().enumerate() {
                let tests = tests.iter().map(String::as_str);
                let tests = Vec::from_iter(tests.filter(|test| self.lead(fault, area, test) == Some(lead)));
                best = best.max(self.rig.trial(fault.name, area, &tests, mode)?);
                if best.is_catch() {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }

    /// Looks for a test that catches each fault. What became of it is printed when it is known.
    pub fn faults(&self, faults: &[&Fault]) -> Result<Vec<Catch>> {
        let attempt = |fault: &&Fault, leads: &[Lead], mode: Mode| {
            let finding = self.follow(fault, leads, mode)?;
            if let Finding::Caught(Catch { case, .. }) = &finding {
                println!("{:<44} {:<6} {case}", fault.name, mode.name());
            }
            Ok(finding)
        };
        rounds(faults, self.modes, attempt, |fault, best| {
            let how =
                if *best == Finding::NeverFired { "never triggered" } else { "triggered, but not noticed" };
            println!("{:<44} SURVIVED: {how}", fault.name);
        })
    }

    /// Looks for a fault that each test catches, among those that are recorded for it or hint at it.
    pub fn tests(&self, tests: &[(usize, &str)], faults: &[&Fault]) -> Result<Vec<Catch>> {
        let attempt = |&(area, test): &(usize, &str), leads: &[Lead], mode: Mode| {
            for &lead in leads.iter().filter(|&&lead| lead != Lead::SameArea) {
                for fault in faults.iter().filter(|fault| self.lead(fault, area, test) == Some(lead)) {
                    let finding = self.rig.trial(fault.name, area, &[test], mode)?;
                    if finding.is_catch() {
                        println!("{test:<44} also catches {}", fault.name);
                        return Ok(finding);
                    }
                }
            }
            Ok(Finding::Unnoticed)
        };
        rounds(tests, self.modes, attempt, |(_, test), _| {
            println!("{test:<44} catches none of the faults tried")
        })
    }
}

/// Tries each item until it gives a catch: first all side by side on their recorded leads, and then one at a time,
/// on every lead, in each mode. `missed` is told of an item that gave none, and of the best that it showed.
fn rounds<T: Sync>(
    items: &[T],
    modes: &[Mode],
    attempt: impl Fn(&T, &[Lead], Mode) -> Result<Finding> + Sync,
    missed: impl Fn(&T, &Finding),
) -> Result<Vec<Catch>> {
    let crowded = one_per_core(items, |item| attempt(item, &[Lead::Recorded], Mode::Crowded))?;
    let mut catches = Vec::new();
    for (item, mut best) in items.iter().zip(crowded) {
        for &mode in modes {
            if !best.is_catch() {
                best = best.max(attempt(item, &[Lead::Recorded, Lead::Hinted, Lead::SameArea], mode)?);
            }
        }
        match best {
            Finding::Caught(catch) => catches.push(catch),
            best => missed(item, &best),
        }
    }
    Ok(catches)
}

/// Maps `items` on every core, and keeps their order.
fn one_per_core<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("no thread panics under this lock").next();
    thread::scope(|scope| {
        for _ in 0..harness::base::sys::cores() {
            scope.spawn(|| std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item))));
        }
    });
    results.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_tried_until_its_first_catch_and_a_miss_keeps_its_best_finding() {
        let attempt = |first: &Option<Mode>, leads: &[Lead], mode| {
            assert_eq!(leads.len(), if mode == Mode::Crowded { 1 } else { 3 });
            Ok(match mode {
                _ if first.is_some_and(|first| first <= mode) => {
                    Finding::Caught(Catch { case: String::new(), fault: "", mode })
                }
                Mode::Wimpy => Finding::Unnoticed,
                _ => Finding::NeverFired,
            })
        };
        let (items, missed) =
            ([Some(Mode::Full), None, Some(Mode::Crowded), Some(Mode::Wimpy)], Mutex::new(vec![]));
        let miss = |item: &_, best: &Finding| missed.lock().unwrap().push((*item, best.clone()));
        let catches = rounds(&items, &[Mode::Wimpy, Mode::Full], attempt, miss).unwrap();
        assert!(catches.iter().map(|catch| catch.mode).eq(items.into_iter().flatten()));
        assert_eq!(missed.into_inner().unwrap(), [(None, Finding::Unnoticed)]);
    }
}
