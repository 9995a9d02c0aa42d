//! Allocations that come and go beside others that stay.

use crate::{
    place::ALLOCATED,
    probe::{self, Probe},
};
use harness::{
    cl::{ClError, svm::free_in_vain},
    prelude::*,
};

params! { struct Churn { memory: Storage = ALLOCATED, sample: Sample = Sample::first(8) } }
params! { struct Threads { memory: Storage = ALLOCATED, threads: usize = [2, 8] } }

pub fn register(suite: &mut Suite) {
    probe::test::<Churn>(
        suite,
        "svm_free",
        "Freeing one allocation, or NULL, leaves the others as they are.",
    )
    .spec("OpenCL_API#clSVMFree")
    .needs(|p| p.memory.needs())
    .cost(|_| 40)
    .run(churn);
    suite
        .test::<Threads>(
            "svm_alloc_threads",
            "Threads that allocate and free at once get memory of their own.",
        )
        .spec("OpenCL_API#_multiple_host_threads")
        .needs(|p| p.memory.needs())
        .cost(|p| 10 * p.threads as u32)
        .run(threads);
}

/// Few sizes, so that addresses come back and a driver's stale record of one shows.
fn churn(t: &Ctx, p: Churn) -> Result<()> {
    let (probe, mut rng) = (Probe::new(t)?, t.rng());
    let mut alive = Vec::new();
    for _ in 0..60 {
        alive.push(probe.track(p.memory, rng.pick(&[1, 100, 128, 4096, 20_000]))?);
        while alive.len() > 1 && rng.chance(0.4) {
            let doomed = alive.swap_remove(rng.below(alive.len()));
            probe.expect("a live allocation: about to be freed", &doomed)?;
        }
        free_in_vain(t.context(), &Ptr::NULL)?;
    }
    alive.iter().try_for_each(|tracked| probe.expect("a live allocation: at the end", tracked))
}

fn threads(t: &Ctx, p: Threads) -> Result<()> {
    let (context, seed) = (t.context().clone(), t.rng().u64());
    let work = move |thread: usize| -> Result<()> {
        let (queue, mut rng) = (Queue::new(&context, 0)?, Rng::for_case(seed, &thread.to_string()));
        for _ in 0..4 {
            let mut held = Vec::new();
            for _ in 0..8 {
                let len = rng.range(1..=3000);
                let (memory, bytes) = (p.memory.allocate(&context, len)?, rng.vec::<u8>(len));
                memory.write(&queue, &bytes)?;
                held.push((memory, bytes));
            }
            for (memory, bytes) in &held {
                compare::equal("the allocation of a thread", &memory.read(&queue)?, bytes)?;
            }
        }
        Ok(())
    };
    HostThreads::start(p.threads, work).join()?.into_iter().try_for_each(|verdict| match verdict {
        // Any lack of resources allows NULL, and a test cannot know what another thread has used up.
        Err(error) if error.downcast_ref::<ClError>().is_some_and(|error| error.call == "clSVMAlloc") => {
            t.warn(format_args!("beside other threads, {error}"));
            Ok(())
        }
        verdict => t.go_on(t.check(verdict)),
    })
}
