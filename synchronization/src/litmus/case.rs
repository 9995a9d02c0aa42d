//! The axes of a litmus case: how it is ordered, and where its threads and locations are.

use super::{
    model,
    program::Program,
    shapes::Shape,
    variant::{self, By},
};
use harness::{device::INT64_ATOMICS, prelude::*};

axis! {
    /// Who the threads are.
    pub enum Across {
        /// Work-items of one group.
        Items = "items",
        /// Work-items of different groups.
        Groups = "groups",
        /// The host is the first thread, and the others are in different groups.
        HostFirst = "host_first",
        HostLast = "host_last",
    }
}

axis! {
    pub enum Place { Local = "local", Buffer = "buffer", FineAtomics = "fine_atomics", System = "system" }
}

/// The atomic functions that a kernel calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C11,
    /// Those of OpenCL 1.x, where a store is an exchange and a load is an or with 0.
    Legacy,
}

params! {
    pub struct Case {
        /// `None` stands for the functions without `_explicit`.
        order: Option<Order> = [Some(Order::Relaxed), Some(Order::AcqRel), Some(Order::SeqCst), None],
        by: By,
        across: Across,
        memory: Place,
        ty: ScalarTy = [ScalarTy::Uint, ScalarTy::Ulong],
    }
}

impl Case {
    pub fn program(self, shape: &Shape) -> Program {
        variant::program(shape, self.order.unwrap_or(Order::SeqCst), self.by)
    }

    /// Whether the combination is expressible, adds to the others, and forbids something that its control allows.
    pub fn is_listed(self, shape: &Shape) -> bool {
        let is_basic = self.ty == ScalarTy::Uint && matches!(self.memory, Place::Local | Place::Buffer);
        let placed = match (self.across, self.memory) {
            _ if self.ty == ScalarTy::Ulong => {
                (self.across, self.memory) == (Across::Groups, Place::Buffer) && self.by <= By::Rmw
            }
            (Across::Items, _) => is_basic,
            (Across::HostFirst, _) if shape.continues_own_release() => false,
            (Across::HostLast, Place::System) => self.by == By::Atomics,
            (_, Place::FineAtomics) => self.by <= By::Fences,
            (across, memory) => (across, memory) == (Across::Groups, Place::Buffer),
        };
        let ordered = match self.order {
            None => self.by == By::Atomics && is_basic,
            Some(Order::Relaxed) => shape.has_one_location() && self.by <= By::Rmw,
            Some(_) => !shape.has_one_location() || self.by == By::Atomics,
        };
        placed && ordered && self.forbids_something(shape)
    }

    fn forbids_something(self, shape: &Shape) -> bool {
        let outcomes = model::allowed(&self.program(shape)).zip(model::allowed(&variant::control(shape)));
        outcomes.is_some_and(|(tested, control)| !control.is_subset(&tested))
    }

    /// The narrowest scope that covers the threads, or the widest on shared virtual memory.
    pub fn scope(self) -> Scope {
        match (self.across, self.memory) {
            (Across::Items, _) => Scope::WorkGroup,
            (_, Place::Buffer) => Scope::Device,
            _ => Scope::AllSvmDevices,
        }
    }

    /// Where the global memory is. Local memory is copied to a buffer in the end.
    pub fn storage(self) -> Storage {
        match self.memory {
            Place::Local | Place::Buffer => Storage::Buffer,
            Place::FineAtomics => Storage::FineAtomics,
            Place::System => Storage::System,
        }
    }

    pub fn host_thread(self, threads: usize) -> Option<usize> {
        match self.across {
            Across::Items | Across::Groups => None,
            Across::HostFirst => Some(0),
            Across::HostLast => Some(threads - 1),
        }
    }

    /// Threads that a CPU cannot run at once get only one small launch.
    pub fn cost(self, shape: &Shape) -> u32 {
        if self.across == Across::Items || shape.threads.len() > 2 { 15 } else { 70 }
    }

    pub fn needs(self, shape: &Shape) -> Need {
        let [basic, extended] = INT64_ATOMICS.map(Need::extension);
        let base = Need::atomic(Order::Relaxed, self.scope())
            & Need::atomic(None, None).when(self.order.is_none())
            & self.storage().needs()
            & Need::svm_atomics().when(self.memory == Place::System)
            & (basic & extended).when(self.ty == ScalarTy::Ulong);
        let mut claims =
            Vec::from_iter(self.program(shape).concat().iter().map(|op| (op.is_fence(), op.order)));
        claims.sort();
        claims.dedup();
        claims.into_iter().fold(base, |all, claim| match claim {
            (true, Some(order)) => all & Need::fence(order, self.scope()),
            (false, Some(order)) if order != Order::Relaxed => all & Need::atomic(order, self.scope()),
            _ => all,
        })
    }
}
