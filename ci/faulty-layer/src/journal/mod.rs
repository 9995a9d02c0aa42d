//! The application's latest calls, for faults that need a history.
//!
//! The journal's hooks lie above the fault's. So a fault finds the calls before the one at hand, as the
//! application made them, and none of its own.

mod shadow;
mod step;
mod steps;

pub use shadow::{keep, release_shadow, serve, shadow_of, unmap_shadow};
pub use step::{Noted, Past, Role, Step};
pub use steps::install;

use crate::fault::{Fault, JOURNAL_LEVEL};
use crate::ffi::{Handle, Table, cl::CL_SUCCESS};
use crate::{fired::fire, inject::Shared, memo::Memo};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// How many steps are remembered.
const LENGTH: usize = 256;
/// For how many steps a released object is taken for its successor.
const RECENT: usize = 8;

static STEPS: Memo<(), Vec<Past>> = Memo::new();
static SERIAL: AtomicU64 = AtomicU64::new(0);
/// The step that made each object or event that the application holds.
static ORIGINS: Memo<Handle, Past> = Memo::new();
/// One item for each reference that the application holds beyond its first.
static RETAINED: Memo<Handle, Vec<()>> = Memo::new();

/// What a call returns: a status, a handle or pointer, or nothing.
pub trait Outcome: Copy {
    /// `None` for a failure.
    fn result(self) -> Option<usize>;
}

impl Outcome for i32 {
    fn result(self) -> Option<usize> {
        (self == CL_SUCCESS).then_some(0)
    }
}

impl Outcome for usize {
    fn result(self) -> Option<usize> {
        (self != 0).then_some(self)
    }
}

impl Outcome for () {
    fn result(self) -> Option<usize> {
        Some(0)
    }
}

/// Enters the calls of `C` that succeed.
pub fn watch<C: Noted>(table: &mut Table) {
    let hook = |call: C| {
        let step = call.step();
        // Another thread may get the handle as soon as the driver has released it.
        if step.role == Role::Release {
            note(step);
            return call.forward();
        }
        let output = call.forward();
        if let Some(result) = output.result() {
            let object = if step.role == Role::Make { result } else { step.object };
            note(Step { object, result, event: call.made_event(), ..step });
        }
        output
    };
    C::install(table, JOURNAL_LEVEL, Arc::new(hook));
}

pub fn note(mut step: Step) {
    step.serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    match step.role {
        Role::Make => drop(RETAINED.take(step.object)),
        Role::Retain => RETAINED.update(step.object, |references| references.push(())),
        Role::Release if RETAINED.update(step.object, Vec::pop).is_some() => step.role = Role::Use,
        Role::Release => step.origin = ORIGINS.take(step.object),
        Role::Use | Role::Set => {}
    }
    let step = Arc::new(step);
    for made in [if step.role == Role::Make { step.object } else { 0 }, step.event] {
        if made != 0 {
            ORIGINS.swap(made, step.clone());
        }
    }
    STEPS.update((), |steps| {
        steps.insert(0, step);
        steps.truncate(LENGTH);
    });
}

/// The steps that satisfy `wanted`. Like every list of steps, it has the latest first.
pub fn steps(wanted: impl Fn(&Step) -> bool) -> Vec<Past> {
    STEPS.get(()).unwrap_or_default().into_iter().filter(|step| wanted(step)).collect()
}

/// `None` once the application has given the object up.
pub fn origin(object: Handle) -> Option<Past> {
    ORIGINS.get(object)
}

/// The steps on an object, or with it as their owner, since it was made.
pub fn past(object: Handle) -> Vec<Past> {
    let Some(made) = origin(object) else { return Vec::new() };
    steps(|step| step.serial >= made.serial && (step.object == object || step.owner == object))
}

/// The calls of `C` in the [`past`] of an object.
pub fn calls<C: 'static>(object: Handle) -> Vec<Past> {
    past(object).into_iter().filter(|step| step.is::<C>()).collect()
}

pub fn last<C: 'static>(object: Handle) -> Option<Past> {
    calls::<C>(object).into_iter().next()
}

/// The last `C` on the object that `old` made, before `new` made another.
pub fn between<C: 'static>(old: &Step, new: &Step) -> Option<Past> {
    let between = old.serial..new.serial;
    steps(|step| step.is::<C>() && step.object == old.object && between.contains(&step.serial))
        .into_iter()
        .next()
}

/// What a memory object has in common with all that share its bytes.
pub fn storage(memory: Handle) -> Option<u64> {
    origin(memory)?.storage()
}

/// The commands on the bytes of `memory`, through any object.
pub fn trail(memory: Handle) -> Vec<Past> {
    storage(memory).map_or_else(Vec::new, |storage| steps(|step| step.touched.contains(&storage)))
}

/// The commands of the [`trail`] that may have changed the bytes.
pub fn changes(memory: Handle) -> Vec<Past> {
    storage(memory).map_or_else(Vec::new, |storage| steps(|step| step.changed.contains(&storage)))
}

/// The latest `R` that read the bytes of `memory` as they are now, and the object that it read them through.
pub fn reader<R: 'static>(memory: Handle) -> Option<(Past, Handle)> {
    let since = changes(memory).first().map_or(0, |change| change.serial);
    let read = trail(memory).into_iter().find(|step| step.is::<R>() && step.serial >= since)?;
    let through = read.reads.iter().copied().find(|&other| storage(other) == storage(memory))?;
    Some((read, through))
}

/// The making of an object of the kind and owner of `now`, which has just been released.
pub fn predecessor(now: &Step) -> Option<Past> {
    let recent = steps(|_| true).into_iter().take(RECENT);
    let mut released =
        recent.filter(|step| step.role == Role::Release).filter_map(|step| step.origin.clone());
    released.find(|made| made.call == now.call && made.owner == now.owner)
}

/// The makings of the objects of the kind and owner of `now` that the application still holds.
pub fn siblings(now: &Step) -> Vec<Past> {
    let is_held = |made: &Step| origin(made.object).is_some_and(|held| held.serial == made.serial);
    steps(|step| step.call == now.call && step.owner == now.owner && is_held(step))
}

/// The steps that gave a kernel's arguments their values.
pub fn arguments(kernel: Handle) -> Vec<Past> {
    let mut found: Vec<Past> = Vec::new();
    for step in past(kernel).into_iter().filter(|step| step.object == kernel) {
        let given = if step.role == Role::Set { vec![step] } else { step.arguments.clone() };
        for setting in given {
            if found.iter().all(|later| later.key[0] != setting.key[0]) {
                found.push(setting);
            }
        }
    }
    found
}

/// The earlier settings of the argument that `now` sets.
pub fn settings(now: &Step) -> Vec<Past> {
    past(now.object).into_iter().filter(|step| step.role == Role::Set && step.key[0] == now.key[0]).collect()
}

/// If `now` repeats the last but one of `earlier`, and not the last: that last step.
pub fn detour(earlier: &[Past], now: &Step) -> Option<Past> {
    matches!(earlier, [last, before, ..] if before.repeats(now) && !last.repeats(now))
        .then(|| earlier[0].clone())
}

impl Fault {
    /// Calls for which `find` finds something reach the driver as `change` leaves them.
    pub(crate) fn recall<C: Noted, T>(
        self,
        find: impl Fn(&Step) -> Option<T> + Shared,
        change: impl Fn(&mut C, T) + Shared,
    ) -> Self {
        self.hook(move |mut call: C| {
            if let Some(found) = find(&call.step()) {
                fire();
                change(&mut call, found);
            }
            call.forward()
        })
    }

    /// Calls that satisfy `when` succeed and do nothing.
    pub(crate) fn omit<C: Noted<Output = i32>>(self, when: impl Fn(&Step) -> bool + Shared) -> Self {
        self.refuse(CL_SUCCESS, move |call: &C| when(&call.step()))
    }
}
