//! Copies and fills that are too large for one piece of a driver's staging memory.

use crate::{
    place::{Api, Place, by},
    probe::{self, Probe},
};
use harness::{kits::tracked::Tracked, prelude::*};

/// Just past a power of two, so that the last piece is short.
const SIZE: usize = (16 << 20) + 48;
const MARGIN: usize = 16;

params! { struct P { memory: Place = Place::for_kernels().filter(|&place| place != Place::FineAtomics) } }

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<P>(
        suite,
        api,
        "large_commands",
        "A fill and copies of many megabytes reach their last byte.",
    )
    .also_checks(by(api, &["OpenCL_API#clEnqueueSVMMemcpy", "OpenCL_API#clEnqueueSVMMemFill"], &[]))
    // Of USM, only what may live on the device.
    .keep(move |p| p.memory.api() == api && (api == Api::Svm || p.memory.is_of_one_device()))
    .needs(|p| p.memory.needs() & Need::that("allocations of 32 MiB", |caps| caps.max_alloc_size >= 32 << 20))
    .cost(|_| 400)
    .run(large);
}

fn large(t: &Ctx, p: P) -> Result<()> {
    let (probe, len, pattern) = (Probe::new(t)?, SIZE + 2 * MARGIN, t.rng().vec::<u8>(MARGIN));
    let (mut host, mut first) = (probe.track(Place::Host, len)?, probe.track(p.memory, len)?);
    let mut second = probe.track(p.memory, len)?;
    let copy = |to: &mut Tracked, from: &Tracked, offset: usize| -> Result<()> {
        p.memory.api().copy(t.queue().enqueue(), &to.memory().at(offset), &from.memory().at(MARGIN), SIZE)?;
        to.put(offset, &from.model()[MARGIN..][..SIZE]);
        Ok(())
    };
    copy(&mut first, &host, MARGIN)?;
    copy(&mut second, &first, 3)?;
    copy(&mut host, &second, MARGIN)?;
    p.memory.api().fill(t.queue().enqueue(), &first.memory().at(MARGIN), &pattern, SIZE)?;
    first.fill(MARGIN..MARGIN + SIZE, &pattern);
    let there = probe.expect("the copy of a copy from the host", &second);
    t.go_on(there.and_then(|()| probe.expect("the copy back to the host", &host)))?;
    probe.expect("the filled allocation", &first)
}
