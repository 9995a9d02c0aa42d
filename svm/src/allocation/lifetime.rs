//! Allocations that come and go beside others that stay.

use crate::{
    place::{Api, Place, by},
    probe::{self, Probe},
};
use harness::{
    cl::{ClError, svm::free_in_vain, usm::Free},
    prelude::*,
};

params! { struct Churn { memory: Place = Place::allocated(), sample: Sample = Sample::first(8) } }
params! { struct Threads { memory: Place = Place::allocated(), threads: usize = [2, 8] } }

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<Churn>(
        suite,
        api,
        "free",
        "Freeing one allocation, or NULL, leaves the others as they are.",
    )
    .spec(by(api, "OpenCL_API#clSVMFree", crate::usm::FREEING))
    .keep(move |p| p.memory.api() == api)
    .needs(|p| p.memory.needs())
    .cost(|_| 40)
    .run(churn);
    suite
        .test::<Threads>(
            format!("{api}_alloc_threads"),
            "Threads that allocate and free at once get memory of their own.",
        )
        .spec("OpenCL_API#_multiple_host_threads")
        .keep(move |p| p.memory.api() == api)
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
            // A drop calls the plain function.
            if p.memory.api() == Api::Usm && rng.chance(0.5) {
                Free::Blocking.free(t.context(), &doomed.memory().ptr())?;
            }
        }
        match p.memory.api() {
            Api::Svm => free_in_vain(t.context(), &Ptr::NULL)?,
            Api::Usm => rng.pick(Free::ALL).in_vain(t.context(), &Ptr::NULL)?,
        }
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
                let (memory, bytes) = (p.memory.storage().allocate(&context, len)?, rng.vec::<u8>(len));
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
        Err(error) if error.downcast_ref::<ClError>().is_some_and(|error| error.call.contains("Alloc")) => {
            t.warn(format_args!("beside other threads, {error}"));
            Ok(())
        }
        verdict => t.go_on(t.check(verdict)),
    })
}
