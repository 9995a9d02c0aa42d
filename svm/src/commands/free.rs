//! `clEnqueueSVMFree`.

use crate::{
    place::SHARED,
    probe::{self, Probe},
};
use anyhow::ensure;
use harness::{cl::svm::FreeCall, kits::hold::Hold, prelude::*};
use std::{sync::mpsc::Receiver, time::Duration};

const SIZE: usize = 512;

axis! {
    enum Callback {
        None = "none",
        /// Calls `clSVMFree`.
        Frees = "frees",
        /// Leaves the memory for later, as a pool would; the driver must leave it too.
        Keeps = "keeps",
    }
}
params! { struct P { memory: Storage = SHARED, callback: Callback, count: usize = [1, 2, 17], event: bool } }

pub fn register(suite: &mut Suite) {
    probe::test::<P>(
        suite,
        "svm_enqueue_free",
        "A free waits for earlier commands, and hands its callback every pointer once.",
    )
    .spec("OpenCL_API#clEnqueueSVMFree")
    .keep(|p| p.memory != Storage::System || p.callback == Callback::Keeps)
    .needs(|p| p.memory.needs())
    .cost(|_| 10)
    .timeout(30)
    .wimpy_pairs()
    .run(free);
}

fn free(t: &Ctx, p: P) -> Result<()> {
    let (probe, queue) = (Probe::new(t)?, t.queue());
    let doomed = (0..p.count).map(|_| probe.track(p.memory, SIZE)).collect::<Result<Vec<_>>>()?;
    let mut rescued = probe.track(p.memory, p.count * SIZE)?;
    let pointers = Vec::from_iter(doomed.iter().map(|tracked| tracked.memory().ptr()));

    let gate = UserEvent::new(t.context())?;
    let mut copies = Vec::new();
    for (index, tracked) in doomed.iter().enumerate() {
        let sides: [&dyn Arg; 2] = [&rescued.memory().at(index * SIZE), tracked.memory()];
        copies.push(probe.flip(queue.enqueue().after(&[&gate]), sides, SIZE, 0)?.event());
        rescued.put(index * SIZE, tracked.model());
    }
    let command = queue.enqueue().with_event(p.event);
    let (freeing, calls) = match p.callback {
        Callback::None => (command.svm_free(p.count, &pointers)?, None),
        kind => {
            command.svm_free_by_callback(&pointers, kind == Callback::Frees).map(|(f, c)| (f, Some(c)))?
        }
    };
    let (held, mut fresh) = (Vec::from_iter(copies.iter().chain(freeing.try_event())), Vec::new());
    Hold::new(t, &[queue]).release_after(&gate, &held, || {
        if let Some(calls) = &calls {
            t.expect(
                calls.try_recv().is_err(),
                "early callback: it ran before the commands ahead of the free",
            )?;
        }
        // Memory that was freed early is likely to be handed out again here, and overwritten.
        fresh = (0..p.count).map(|_| p.memory.allocate(t.context(), SIZE)).collect::<Result<_, _>>()?;
        let is_doomed = |new: &Memory<u8>| pointers.iter().any(|old| old.address() == new.ptr().address());
        t.expect(
            !fresh.iter().any(is_doomed),
            "early free: the memory was handed out again before its free could run",
        )
    })?;
    freeing.wait()?;

    if let Some(calls) = &calls {
        t.go_on(expect_calls(t, calls, queue, &pointers))?;
    }
    t.go_on(probe.expect("what kernels copied before the free", &rescued))?;
    if p.callback == Callback::Keeps {
        let _reusers = (0..p.count).map(|_| probe.track(p.memory, SIZE)).collect::<Result<Vec<_>>>()?;
        doomed.iter().try_for_each(|tracked| probe.expect("memory that the callback kept", tracked))?;
    }
    Ok(())
}

/// Judges the callback of a free that has completed. It may still be on its way.
pub fn expect_calls(t: &Ctx, calls: &Receiver<FreeCall>, queue: &Queue, pointers: &[Ptr]) -> Result<()> {
    let mut seen = Vec::<FreeCall>::new();
    while seen.iter().map(|call| call.addresses.len()).sum::<usize>() < pointers.len() {
        let Ok(call) = calls.recv_timeout(Duration::from_secs(10)) else { break };
        seen.push(call);
    }
    seen.extend(calls.try_iter());
    t.check(called_rightly(&seen, queue.raw() as usize, &Vec::from_iter(pointers.iter().map(Ptr::address))))
}

fn called_rightly(calls: &[FreeCall], queue: usize, addresses: &[usize]) -> Result<()> {
    ensure!(!calls.is_empty(), "the callback was never called");
    ensure!(calls.iter().all(|call| call.queue == queue), "the callback was given another queue");
    let given = Vec::from_iter(calls.iter().flat_map(|call| call.addresses.iter().copied()));
    Ok(compare::permutation("the freed pointers: as the callback got them", &given, addresses)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pointer_must_arrive_once_with_the_queue() {
        let call = |queue, addresses: &[usize]| FreeCall { queue, addresses: addresses.into() };
        let judge = |calls: &[FreeCall]| called_rightly(calls, 1, &[16, 32]).is_ok();
        assert!(judge(&[call(1, &[16, 32])]) && judge(&[call(1, &[32]), call(1, &[16])]));
        assert!(!judge(&[]));
        assert!(!judge(&[call(2, &[16, 32])]));
        assert!(!judge(&[call(1, &[16])]));
        assert!(!judge(&[call(1, &[16, 32]), call(1, &[16, 32])]));
    }
}
