//! The ways to hand plain data over with an atomic flag, on the host and in `protocol.cl`.

use crate::place::Place;
use anyhow::ensure;
use harness::{kits::usm::Capability, prelude::*};
use std::sync::atomic::{AtomicU32, Ordering, fence};

/// The memory on which the host and a kernel can share atomics.
pub const ATOMIC_MEMORY: [Place; 6] = [
    Place::FineAtomics,
    Place::System,
    Place::UsmHost,
    Place::UsmShared,
    Place::UsmCrossDevice,
    Place::UsmSystem,
];

axis! {
    pub enum Protocol {
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
        /// Relaxed atomics between a release fence and an acquire fence.
        Fences = "fences",
    }
}

impl Protocol {
    /// The orders of the store and of the load.
    fn orders(self) -> (Order, Order) {
        match self {
            Self::AcqRel => (Order::Release, Order::Acquire),
            Self::SeqCst => (Order::SeqCst, Order::SeqCst),
            Self::Fences => (Order::Relaxed, Order::Relaxed),
        }
    }

    pub fn needs(self, memory: Place) -> Need {
        memory.usm().map_or_else(
            || memory.needs() & Need::svm_atomics(),
            |kind| kind.needs_for(Capability::ConcurrentAtomics),
        ) & Need::atomic(self.orders().0, Scope::AllSvmDevices)
            & Need::fence(Order::AcqRel, Scope::AllSvmDevices).when(self == Self::Fences)
    }

    pub fn unit(self, source: &'static str) -> Unit {
        let (store, load) = self.orders();
        Unit::new(source)
            .header(include_str!("protocol.cl"))
            .define_shared("STORE_ORDER", store.cl())
            .define_shared("LOAD_ORDER", load.cl())
            .define_shared("FENCED", u8::from(self == Self::Fences))
    }

    pub fn publish(self, flag: &AtomicU32, value: u32) {
        if self == Self::Fences {
            fence(Ordering::Release);
        }
        flag.store(value, self.orders().0.host());
    }

    pub fn observe(self, flag: &AtomicU32) -> u32 {
        let value = flag.load(self.orders().1.host());
        if self == Self::Fences {
            fence(Ordering::Acquire);
        }
        value
    }
}

/// An allocation that holds `values`.
pub fn shared(queue: &Queue, memory: Place, values: &[u32]) -> Result<Memory<u32>> {
    let allocation = memory.storage().allocate(queue.context(), values.len())?;
    ensure!(allocation.ptr().address().is_multiple_of(4), "misaligned allocation: it cannot hold atomics");
    allocation.write(queue, values)?;
    Ok(allocation)
}
