//! `clMemBlockingFreeINTEL` under commands that use the memory.

use crate::probe::{self, Probe};
use harness::{
    cl::usm::{Free, Usm},
    kits::hold::Hold,
    prelude::*,
};

const SIZE: usize = 3000;

axis! {
    /// What uses the memory. Each only reads it, so that a free that comes early spoils no later case.
    enum User { Copy = "copy", Kernel = "kernel", KernelInterior = "kernel_interior" }
}
params! { struct P { memory: Usm = Usm::ALLOCATED, user: User } }

pub fn register(suite: &mut Suite) {
    probe::test::<P>(
        suite,
        "usm_blocking_free",
        "A blocking free waits for the commands that use the memory.",
    )
    .spec(super::FREEING)
    .needs(|p| p.memory.needs())
    .cost(|_| 25)
    .timeout(20)
    .run(free);
}

fn free(t: &Ctx, p: P) -> Result<()> {
    let (probe, queue) = (Probe::new(t)?, Queue::new(t.context(), 0)?);
    let (source, mut target) = (probe.track(p.memory, SIZE)?, probe.track(p.memory, SIZE)?);
    let first = if p.user == User::KernelInterior { 129 } else { 0 };
    let (to, from, gate) = (target.memory().ptr(), source.memory().at(first), UserEvent::new(t.context())?);
    let command = queue.enqueue().after(&[&gate]).with_event(false);
    match p.user {
        User::Copy => command.usm_copy(&to, &from, SIZE)?,
        _ => probe.flip(command, [&to.arg(), &from.arg()], SIZE - first, 0)?,
    };
    target.put(0, &source.model()[first..]);
    let free = || Ok(Free::Blocking.free(t.context(), &source.memory().ptr())?);
    let waited = Hold::new(t, &[&queue]).blocks(&gate, free)?;
    queue.finish()?;
    t.expect(waited, "the blocking call returned early")?;
    probe.expect("what was read from the freed memory", &target)
}
