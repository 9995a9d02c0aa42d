//! The life of a block of SVM, USM or host memory: who uses it, and who frees it when.

use super::{
    Context, Handle,
    bindings::Resource,
    usm::{Free, Usm},
};
use crate::{
    base::{
        guard_page::BeforeGuard,
        lock,
        trace::{self, Note},
    },
    cl_raw,
};
use std::{
    alloc::{self, Layout},
    mem,
    sync::{Arc, Mutex, MutexGuard},
};

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Svm {
        flags: u64,
    },
    Host(Layout),
    /// Host memory in a boxed `BeforeGuard`, which is at this address.
    BeforeGuard(Handle),
    /// From one of the functions that allocate USM.
    Usm(Usm),
    /// Host memory that kernels are given as USM.
    UsmSystem(Layout),
}

impl Origin {
    pub fn usm(self) -> Option<Usm> {
        match self {
            Self::Usm(kind) => Some(kind),
            Self::UsmSystem(_) => Some(Usm::System),
            Self::Svm { .. } | Self::Host(_) | Self::BeforeGuard(_) => None,
        }
    }
}

#[derive(Default)]
struct State {
    /// An enqueued command frees the memory, and may have done so.
    freed: bool,
    /// Atomics were handed out, and nothing tells when they are last used.
    viewed: bool,
    loans: usize,
    /// The other contexts whose commands were given the memory.
    guests: Vec<Context>,
}

pub(super) struct Allocation {
    pub start: Handle,
    pub bytes: usize,
    pub origin: Origin,
    context: Context,
    state: Mutex<State>,
}

impl Allocation {
    pub fn own(context: &Context, start: Handle, bytes: usize, origin: Origin) -> Arc<Self> {
        Arc::new(Self { start, bytes, origin, context: context.clone(), state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    #[track_caller]
    fn live(&self) -> MutexGuard<'_, State> {
        let state = self.state();
        assert!(!state.freed, "the memory was freed by a command");
        state
    }

    /// Whether this came from `clSVMAlloc` in `context`.
    pub fn is_svm_of(&self, context: &Context) -> bool {
        matches!(self.origin, Origin::Svm { .. }) && self.context.raw() == context.raw()
    }

    /// Whether the driver allocated this as USM in `context`.
    pub fn is_usm_of(&self, context: &Context) -> bool {
        matches!(self.origin, Origin::Usm(_)) && self.context.raw() == context.raw()
    }

    pub fn has_guests(&self) -> bool {
        !self.state().guests.is_empty()
    }

    /// Makes the memory outlast the commands of `context`.
    #[track_caller]
    pub fn share_with(&self, context: &Context) {
        let mut state = self.live();
        if !state.guests.iter().chain([&self.context]).any(|known| known.raw() == context.raw()) {
            state.guests.push(context.clone());
        }
    }

    /// Forbids for good that a command frees the memory.
    #[track_caller]
    pub fn view(&self) {
        if !mem::replace(&mut self.live().viewed, true) {
            trace::note(Note::Racing);
        }
    }

    #[track_caller]
    pub fn lend(self: &Arc<Self>) -> Loan {
        self.live().loans += 1;
        Loan(self.clone())
    }

    /// Leaves the freeing to a command that is about to be enqueued.
    #[track_caller]
    pub fn disown(&self) {
        let mut state = self.live();
        assert!(
            !state.viewed && state.loans == 0,
            "atomics, a memory object or a thread still use the memory"
        );
        state.freed = true;
    }

    /// Undoes [`Self::disown`], since the command was refused.
    pub fn reclaim(&self) {
        self.state().freed = false;
    }
}

impl Resource for Allocation {
    fn assert_usable(&self) {
        drop(self.live());
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let State { freed, guests, .. } = mem::take(&mut *self.state());
        if !freed {
            free_after(guests, self.context.clone(), self.start, self.origin);
        }
    }
}

/// Frees memory once the commands of all these contexts have ended. If that cannot be shown, it is leaked.
fn free_after(mut guests: Vec<Context>, owner: Context, start: Handle, origin: Origin) {
    if let Some(guest) = guests.pop() {
        return guest
            .release(move |guest| guest.finish_all().map(|()| free_after(guests, owner, start, origin)));
    }
    owner.release(move |owner| {
        owner.finish_all()?;
        match origin {
            // SAFETY: allocated in this context, freed once, and no command uses it any more.
            Origin::Svm { .. } => unsafe { cl_raw!(clSVMFree(owner.raw(), start.raw()))? },
            // SAFETY: allocated with this layout, freed once, and no command uses it any more.
            Origin::Host(layout) | Origin::UsmSystem(layout) => unsafe {
                alloc::dealloc(start.raw().cast(), layout)
            },
            // SAFETY: this came from `Box::into_raw`, is freed once, and no command uses it any more.
            Origin::BeforeGuard(pages) => drop(unsafe { Box::from_raw(pages.raw().cast::<BeforeGuard>()) }),
            // SAFETY: allocated in this context, freed once, and no command uses it any more.
            Origin::Usm(_) => unsafe { Free::Plain.call(owner, owner.raw(), start.raw())? },
        }
        Ok(())
    });
}

/// Keeps an allocation alive, and keeps commands from freeing it.
pub(super) struct Loan(Arc<Allocation>);

impl Drop for Loan {
    fn drop(&mut self) {
        self.0.state().loans -= 1;
    }
}
