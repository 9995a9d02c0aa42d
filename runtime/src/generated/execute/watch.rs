//! Callbacks: none runs too soon, and each runs once.

use super::Object;
use crate::generated::program::Id;
use harness::{cl::ClResult, kits::rendezvous::eventually, prelude::*};
use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(5);

struct Watch {
    of: Id,
    is_destructor: bool,
    runs: Arc<AtomicUsize>,
}

#[derive(Default)]
pub(super) struct Watches {
    all: Vec<Watch>,
    /// What each sub-buffer or further reference keeps alive.
    parents: BTreeMap<Id, Id>,
    released: Vec<Id>,
}

impl Watches {
    pub fn add(&mut self, of: Id, object: &Object) -> ClResult<()> {
        let runs = Arc::new(AtomicUsize::new(0));
        let counter = runs.clone();
        let count = move || _ = counter.fetch_add(1, SeqCst);
        match object {
            Object::Buffer(buffer) => buffer.on_destroy(move |_| count()),
            Object::Event(event) => event.on(CL_COMPLETE, move |_, _| count()),
            Object::Gate(event) => event.on(CL_COMPLETE, move |_, _| count()),
            _ => unreachable!("it has no callback"),
        }?;
        self.all.push(Watch { of, is_destructor: matches!(object, Object::Buffer(_)), runs });
        Ok(())
    }

    pub fn derived(&mut self, id: Id, parent: Id) {
        self.parents.insert(id, parent);
    }

    pub fn releasing(&mut self, id: Id) {
        self.released.push(id);
    }

    fn is_alive(&self, id: Id) -> bool {
        !self.released.contains(&id)
            || self.parents.iter().any(|(&child, &of)| of == id && self.is_alive(child))
    }

    fn none_ran(&self, t: &Ctx, fault: &str, is_too_soon: impl Fn(&Watch) -> bool) -> Result<()> {
        let mut watches = self.all.iter().filter(|watch| is_too_soon(watch));
        watches.try_for_each(|it| t.expect(it.runs.load(SeqCst) == 0, format_args!("{fault}: {}", it.of)))
    }

    pub fn none_too_soon(&self, t: &Ctx) -> Result<()> {
        self.none_ran(t, "a live buffer was destroyed", |watch| {
            watch.is_destructor && self.is_alive(watch.of)
        })
    }

    pub fn silent(&self, t: &Ctx, held: &[Id]) -> Result<()> {
        self.none_ran(t, "the callback of a held command ran", |watch| held.contains(&watch.of))
    }

    /// After everything has ended and been released. Nothing says how soon a driver must destroy a buffer.
    pub fn all_once(&self, t: &Ctx) -> Result<()> {
        let of_events = || self.all.iter().filter(|watch| !watch.is_destructor);
        eventually(PATIENCE, || of_events().all(|watch| watch.runs.load(SeqCst) > 0));
        self.all.iter().try_for_each(|&Watch { of, is_destructor, ref runs }| {
            let runs = runs.load(SeqCst);
            let fault = format_args!("the runs of a callback: that of {of} ran {runs} times");
            t.expect(runs == 1 || is_destructor && runs == 0, fault)
        })
    }
}
