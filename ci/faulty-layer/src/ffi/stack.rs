//! Hooks lie on levels above the driver. A call that a hook makes meets only the hooks of lower levels.

use super::{Call, Hook};
use std::{
    cell::Cell,
    sync::{PoisonError, RwLock},
};

/// Above every hook, where the application's calls come from.
pub const APPLICATION: usize = usize::MAX;

thread_local! {
    /// The level of the hook that this thread is in.
    static LEVEL: Cell<usize> = const { Cell::new(0) };
}

pub fn at<R>(level: usize, work: impl FnOnce() -> R) -> R {
    let before = LEVEL.replace(level);
    let result = work();
    LEVEL.set(before);
    result
}

/// The hooks of one entry point, the lowest first.
pub struct Stack<C: Call>(RwLock<Vec<(usize, Hook<C>)>>);

impl<C: Call> Stack<C> {
    pub const fn new() -> Self {
        Self(RwLock::new(Vec::new()))
    }

    pub fn push(&self, level: usize, hook: Hook<C>) {
        let mut hooks = self.0.write().unwrap_or_else(PoisonError::into_inner);
        assert!(hooks.iter().all(|(lower, _)| *lower < level), "two hooks on {}", std::any::type_name::<C>());
        hooks.push((level, hook));
    }

    /// Gives the call to the next hook below, or else to `driver`.
    pub fn pass(&self, call: C, driver: impl FnOnce() -> C::Output) -> C::Output {
        let hooks = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let next = hooks.iter().rfind(|(level, _)| *level < LEVEL.get()).cloned();
        drop(hooks);
        match next {
            Some((level, hook)) => at(level, || hook(call)),
            None => at(0, driver),
        }
    }
}
