//! Coarse-grain SVM that the host sees only while it is mapped.
//!
//! Kernels and the host share the addresses, so they take turns: the device's bytes lie there only while a command is
//! pending or a map is open. At other times the host reads junk, and what it writes is lost.

use super::JUNK;
use crate::{
    ffi::{Call, Command, Handle, Out, calls::*, cl::*, extensions::Replay},
    memo::Memo,
    profiles::{
        commands::{Around, Kind, then},
        shape::Shape,
    },
};
use std::sync::{Arc, Mutex, PoisonError};

/// Larger allocations stay in place, since each command moves all the others.
const LARGEST: usize = 1 << 20;

struct Allocation {
    context: Handle,
    start: usize,
    end: usize,
    /// The pending commands and open maps, and the bytes that are not in place. `None` once the bytes stay for good.
    turn: Mutex<Option<(usize, Vec<u8>)>>,
}

impl Allocation {
    fn count(&self, change: isize) {
        if let Some((users, other)) = &mut *self.turn.lock().unwrap_or_else(PoisonError::into_inner) {
            let was_idle = *users == 0;
            *users = users.saturating_add_signed(change);
            if was_idle != (*users == 0) {
                Out::at(self.start).exchange(other);
            }
        }
    }

    /// Puts the device's bytes in place, and never touches the memory again.
    fn settle(&self) {
        self.count(1);
        self.turn.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

static ALLOCATIONS: Memo<usize, Arc<Allocation>> = Memo::new();

fn holding(address: usize) -> Option<Arc<Allocation>> {
    ALLOCATIONS.floor(address).map(|(_, allocation)| allocation).filter(|allocation| address < allocation.end)
}

/// Whether `address` is in an allocation. A memory object is about to be made of it, so its bytes stay in place.
pub fn lend(address: usize) -> bool {
    holding(address).inspect(|allocation| allocation.settle()).is_some()
}

fn forget(start: usize) {
    if let Some(allocation) = ALLOCATIONS.take(start) {
        allocation.settle();
        ReleaseContext { context: allocation.context }.forward();
    }
}

#[derive(Clone, Copy)]
struct InPlace;

impl Around for InPlace {
    fn around<C: Command>(self, command: C, _: Kind) -> C::Output {
        let used = ALLOCATIONS.values();
        if used.is_empty() {
            return command.forward();
        }
        used.iter().for_each(|allocation| allocation.count(1));
        then(command, move || used.iter().for_each(|allocation| allocation.count(-1)))
    }
}

pub fn install(shape: &mut Shape) {
    shape.hook(|c: SvmAlloc| {
        let start = c.forward();
        if start != 0 {
            let moves = c.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER == 0 && c.size <= LARGEST;
            let turn = Mutex::new(moves.then(|| (0, vec![JUNK; c.size])));
            // The driver might free the memory with its context.
            RetainContext { context: c.context }.forward();
            ALLOCATIONS
                .swap(start, Arc::new(Allocation { context: c.context, start, end: start + c.size, turn }));
        }
        start
    });
    shape.hook(|c: SvmFree| {
        forget(c.pointer);
        c.forward()
    });
    shape.hook(|c: SvmEnqueueFree| {
        let doomed = c.pointers.read(c.count as usize);
        doomed.iter().for_each(|&start| _ = lend(start));
        // With a callback, the memory lives until that calls `clSVMFree`.
        doomed.into_iter().filter(|_| c.callback == 0).for_each(forget);
        c.forward()
    });
    let counted = |code, pointer, change| {
        holding(pointer).filter(|_| code == CL_SUCCESS).inspect(|allocation| allocation.count(change));
        code
    };
    shape.hook(move |c: SvmMap| counted(c.forward(), c.pointer, 1));
    shape.hook(move |c: SvmUnmap| counted(c.forward(), c.pointer, -1));
    // A command buffer is no `Command`, so nothing tells when it ends.
    shape.hook(|c: Replay| {
        ALLOCATIONS.values().iter().for_each(|allocation| allocation.settle());
        c.forward()
    });
    InPlace.install(shape);
}
