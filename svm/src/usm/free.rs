//! `clMemBlockingFreeINTEL` under commands that use the memory.

use crate::{
    pointers::{indirect, stored_pointers},
    probe::{self, ITEMS, Probe},
};
use harness::{
    cl::usm::{Free, Request, Usm},
    kits::{hold::Hold, rendezvous::eventually},
    prelude::*,
};
use std::time::Duration;

const SIZE: usize = 3000;
/// How long a command that depends on nothing is given to overtake one that waits. It need not.
const HEAD_START: Duration = Duration::from_millis(50);

axis! {
    /// What uses the memory. Each only reads it, so that a free that comes early spoils no later case.
    enum User { Copy = "copy", Kernel = "kernel", KernelInterior = "kernel_interior" }
}
params! { struct P { memory: Usm = Usm::ALLOCATED, user: User, out_of_order: bool } }
params! { struct Indirect { memory: Usm = Usm::ALLOCATED } }

pub fn register(suite: &mut Suite) {
    probe::test::<P>(
        suite,
        "usm_blocking_free",
        "A blocking free waits for the commands that use the memory.",
    )
    .spec(super::FREEING)
    .needs(|p| p.memory.needs() & Need::out_of_order_queues().when(p.out_of_order))
    .cost(|_| 25)
    .timeout(20)
    .run(free);
    suite
        .test::<Indirect>(
            "usm_blocking_free_indirect",
            "A blocking free waits for a kernel that may reach every allocation of its kind.",
        )
        .spec(super::FREEING)
        .needs(|p| p.memory.needs() & stored_pointers())
        .kernel(|_| indirect::unit())
        .family("svm_indirect")
        .cost(|_| 25)
        .timeout(20)
        .run(free_indirect);
}

/// Frees `memory`, which a command of `queue` behind `gate` uses.
fn expect_waits(t: &Ctx, memory: &Memory<u8>, queue: &Queue, gate: &UserEvent) -> Result<()> {
    let waited =
        Hold::new(t, &[queue]).blocks(gate, || Ok(Free::Blocking.free(t.context(), &memory.ptr())?))?;
    queue.finish()?;
    t.expect(waited, "the blocking call returned early")
}

fn free(t: &Ctx, p: P) -> Result<()> {
    let (probe, queue) = (Probe::new(t)?, t.idle_queue(p.out_of_order)?);
    let (source, mut target) = (probe.track(p.memory, SIZE)?, probe.track(p.memory, SIZE)?);
    let other = probe.track(p.memory, 1)?;
    let first = if p.user == User::KernelInterior { 129 } else { 0 };
    let (to, from, gate) = (target.memory().ptr(), source.memory().at(first), UserEvent::new(t.context())?);
    let command = queue.enqueue().after(&[&gate]).with_event(false);
    match p.user {
        User::Copy => command.usm_copy(&to, &from, SIZE)?,
        _ => probe.flip(command, [&to.arg(), &from.arg()], SIZE - first, 0)?,
    };
    // Out of order, the queue's last command may then end first.
    let last = queue.enqueue().usm_fill(&other.memory().ptr(), &[0], 1)?.event();
    if p.out_of_order {
        eventually(HEAD_START, || last.status().is_ok_and(|status| status == CL_COMPLETE));
    }
    target.put(0, &source.model()[first..]);
    expect_waits(t, source.memory(), &queue, &gate)?;
    probe.expect("what was read from the freed memory", &target)
}

/// The kernel has the allocation in its table. With a length of 0 it touches none of it, so an early free is harmless.
fn free_indirect(t: &Ctx, p: Indirect) -> Result<()> {
    let (kernel, queue) = (t.kernel()?, Queue::new(t.context(), 0)?);
    let memory = Request::new(t.context(), p.memory).allocate::<u8>(SIZE)?;
    let table = Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &[memory.ptr().address()])?;
    kernel.set_indirect_access(p.memory, true)?;
    kernel.set_args(&[&table, &1_u32, &0_u32])?;
    let gate = UserEvent::new(t.context())?;
    queue.enqueue().after(&[&gate]).with_event(false).kernel(&kernel, &Range::new(&[ITEMS]))?;
    expect_waits(t, &memory, &queue, &gate)
}
