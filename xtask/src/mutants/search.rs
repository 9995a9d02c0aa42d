//! Looks for a test that catches a fault, and for a fault that a test catches, the likeliest first.

use super::{
    matches,
    notes::{Catchers, Prey},
    trial::{Finding, Mode, Rig},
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

    /// Tries the tests with this lead, area by area, until one catches the fault.
    fn follow(&self, fault: &Fault, lead: Lead, mode: Mode) -> Result<Finding> {
        let mut best = Finding::NeverFired;
        for (area, (_, tests)) in self.rig.areas.iter().enumerate() {
            let tests = tests.iter().map(String::as_str);
            let tests = Vec::from_iter(tests.filter(|test| self.lead(fault, area, test) == Some(lead)));
            best = best.max(self.rig.trial(fault.name, area, &tests, mode)?);
            if best.catcher().is_some() {
                break;
            }
        }
        Ok(best)
    }

    /// What became of each fault, and in which mode it was last tried. Each is printed when it is known.
    pub fn faults(&self, faults: &[&Fault]) -> Result<Vec<(Finding, Mode)>> {
        let print = |fault: &Fault, finding: &Finding, mode: Mode| match finding {
            Finding::Caught(case) => println!("{:<44} {:<6} {case}", fault.name, mode.name()),
            Finding::NeverFired => println!("{:<44} SURVIVED: never triggered", fault.name),
            Finding::Unnoticed => println!("{:<44} SURVIVED: triggered, but not noticed", fault.name),
        };
        let quick = one_per_core(faults, |fault| {
            let finding = self.follow(fault, Lead::Recorded, Mode::Crowded)?;
            finding.catcher().inspect(|_| print(fault, &finding, Mode::Crowded));
            Ok(finding)
        })?;
        let thorough = |(fault, mut finding): (&&Fault, Finding)| {
            if finding.catcher().is_some() {
                return Ok((finding, Mode::Wimpy));
            }
            let leads = |&mode| [Lead::Recorded, Lead::Hinted, Lead::SameArea].map(|lead| (lead, mode));
            let mut last = Mode::Wimpy;
            for (lead, mode) in self.modes.iter().flat_map(leads) {
                if finding.catcher().is_none() {
                    (finding, last) = (finding.max(self.follow(fault, lead, mode)?), mode);
                }
            }
            print(fault, &finding, last);
            Ok((finding, last))
        };
        faults.iter().zip(quick).map(thorough).collect()
    }

    /// The first of `faults` that the test catches, among those recorded for it or else hinting at it.
    fn prey(&self, area: usize, test: &str, faults: &[&Fault], mode: Mode) -> Result<Option<&'static str>> {
        let wanted = if self.catchers.of(test).is_some() { Lead::Recorded } else { Lead::Hinted };
        for fault in faults.iter().filter(|fault| self.lead(fault, area, test) == Some(wanted)) {
            if self.rig.trial(fault.name, area, &[test], mode)?.catcher().is_some() {
                println!("{test:<44} also catches {}", fault.name);
                return Ok(Some(fault.name));
            }
        }
        Ok(None)
    }

    /// Gives each test, with its area, a try of its own. Counts those that catch nothing, with a reason and without.
    pub fn tests(&self, tests: &[(usize, &str)], faults: &[&Fault]) -> Result<(usize, usize)> {
        let quick = one_per_core(tests, |&(area, test)| self.prey(area, test, faults, Mode::Crowded))?;
        let (mut excused, mut idle) = (0, 0);
        for (&(area, test), mut prey) in tests.iter().zip(quick) {
            for &mode in self.modes {
                if prey.is_none() {
                    prey = self.prey(area, test, faults, mode)?;
                }
            }
            match (prey, self.catchers.of(test)) {
                (Some(_), _) => {}
                (None, Some(Prey::None(reason))) => {
                    excused += 1;
                    println!("{test:<44} catches none: {reason}");
                }
                (None, _) => {
                    idle += 1;
                    println!("{test:<44} CATCHES NONE of the faults tried");
                }
            }
        }
        Ok((excused, idle))
    }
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
