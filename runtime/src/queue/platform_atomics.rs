//! The host and a running kernel add to one counter.

use harness::{kits::rendezvous, prelude::*};
use std::{sync::atomic::Ordering::Relaxed, time::Duration};

/// Bounds the kernel, which the host normally stops long before.
const MOST: u32 = 1 << 24;
/// How often the host wants to see the kernel's additions fall between two of its own.
const INTERLEAVINGS: u32 = 10_000;

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>(
            "platform_atomics",
            "No addition is lost when the host and a work-item add to one SVM counter.",
        )
        .spec("OpenCL_API#shared-virtual-memory")
        .needs(|()| {
            Storage::FineAtomics.needs()
                & Need::bits(
                    "all-devices scope",
                    |caps| caps.atomic_memory,
                    CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
                )
        })
        .kernel(|()| Unit::new(include_str!("platform_atomics.cl")))
        .exclusive()
        .cost(|()| 150)
        .run(|t, ()| {
            let (counter, stop) =
                (t.store(Storage::FineAtomics, &[0_u32])?, t.store(Storage::FineAtomics, &[0_u32])?);
            let added = t.poisoned_buffer::<u32>(1)?;
            t.launch(&t.kernel()?, &Range::groups(1, 1), &[&counter, &stop, &added, &MOST])?;
            t.queue().flush()?;
            let cell = &counter.memory().atomics_u32()[0];
            rendezvous::poll(Duration::from_secs(10), || cell.load(Relaxed) != 0);
            let (mut own, mut interleaved, mut previous) = (1, 0, cell.fetch_add(1, Relaxed));
            while own < MOST && interleaved < INTERLEAVINGS {
                let old = cell.fetch_add(1, Relaxed);
                interleaved += u32::from(old != previous.wrapping_add(1));
                (own, previous) = (own + 1, old);
            }
            stop.memory().atomics_u32()[0].store(1, Relaxed);
            let total = own.wrapping_add(t.read(&added)?[0]);
            t.note("interleavings", interleaved);
            t.overlapped(interleaved > 0);
            if interleaved == 0 {
                t.warn("the host and the kernel never overlapped");
            }
            t.expect_contents("the counter", &counter, &[total])
        });
}
