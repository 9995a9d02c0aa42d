//! All the commands in one chain, as a program would use them.

use super::{fill::PATTERN_SIZES, free::expect_calls};
use crate::{
    place::{Place, SHARED, type_of_size},
    probe::{self, Probe},
};
use harness::prelude::*;

params! { struct P { memory: Storage = SHARED, element: usize = PATTERN_SIZES, out_of_order: bool } }

pub fn register(suite: &mut Suite) {
    probe::test::<P>(
        suite,
        "svm_enqueue_api",
        "Fill, copies, a kernel, map, unmap and free work as one chain of events.",
    )
    .needs(|p| p.memory.needs() & type_of_size(p.element) & Need::out_of_order_queues().when(p.out_of_order))
    .cost(|_| 4)
    .timeout(30)
    .wimpy_pairs()
    .run(chain);
}

fn chain(t: &Ctx, p: P) -> Result<()> {
    let (probe, mut rng) = (Probe::new(t)?, t.rng());
    let (len, pattern) = (p.element * rng.range(100..=300), rng.vec::<u8>(p.element));
    let (first, mut second) = (probe.track(p.memory, len)?, probe.track(p.memory, len)?);
    let (patch, mut home) = (probe.track(Place::Host, len / 2)?, probe.track(Place::Host, len)?);
    let origin = probe.track(p.memory, len / 2)?;
    let (a, b) = (first.memory().ptr(), second.memory().ptr());
    let queue = t.idle_queue(p.out_of_order)?;
    let gate = UserEvent::new(t.context())?;
    let after = |event| queue.enqueue().after(&[event]);

    let filled = after(&gate).svm_fill(&a, &pattern, len)?.event();
    // The patch reaches the host only now, so the next copy may not read its source when it is enqueued.
    let fetched = after(&filled).svm_copy(&patch.memory().ptr(), &origin.memory().ptr(), len / 2)?.event();
    let patched = after(&fetched).svm_copy(&a.add_bytes(p.element), &patch.memory().ptr(), len / 2)?.event();
    let flipped = probe.flip(after(&patched), [&a, &a], len, 0xff)?.event();
    let copied = after(&flipped).svm_copy(&b, &a, len)?.event();
    let (freed, calls) =
        after(&copied).svm_free_by_callback(std::slice::from_ref(&a), p.memory != Storage::System)?;
    // A driver may refuse to map system memory, which needs no map.
    let (maps, map) = (p.memory != Storage::System, after(&copied));
    let mapped = if maps { map.svm_map(&b, CL_MAP_READ | CL_MAP_WRITE, len) } else { map.marker() }?.event();
    gate.complete()?;
    mapped.wait()?;

    second.fill(0..len, &pattern);
    second.put(p.element, origin.model());
    second.flip(0xff);
    let at_the_map = second.check_loaded(t, "the mapped end of the chain", 0..len);
    second.store(len - p.element, &pattern);
    let unmapped = if maps { after(&mapped).svm_unmap(&b) } else { after(&mapped).marker() }?.event();
    after(&unmapped).blocking(true).svm_copy(&home.memory().ptr(), &b, len)?;
    home.put(0, second.model());
    t.go_on(at_the_map.and_then(|()| home.check_loaded(t, "the copy to the host after the unmap", 0..len)))?;
    freed.wait()?;
    expect_calls(t, &calls, &queue, &[a])
}
