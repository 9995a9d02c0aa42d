//! Buffers that are released while something still needs them.

use super::{BYTES_FAMILY, bytes_range, bytes_unit, stirred};
use crate::destructors::Destructors;
use harness::{kits::tracked::Backing, prelude::*};
use std::sync::Arc;

axis! { enum User { Kernel = "kernel", Copy = "copy", Read = "read", SubBuffer = "sub_buffer" } }
params! { struct P { user: User, backing: Backing = [Backing::Device, Backing::Copied, Backing::Allocated, Backing::Used] } }

const LEN: usize = 4099;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "buffer_release_in_use",
            "A released buffer lives until its users end; then its destructors run, last first.",
        )
        .spec("OpenCL_API#clSetMemObjectDestructorCallback")
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .wimpy_pairs()
        .run(release_in_use);
    suite
        .test::<()>("buffer_destructor", "A buffer's destructors have run once its context is gone.")
        .spec("OpenCL_API#clSetMemObjectDestructorCallback")
        .needs(|()| Need::opencl(3, 0))
        .run(|t, ()| outlived(t));
}

/// Nothing says how soon a released buffer is deleted, but it cannot outlast its context.
fn outlived(t: &Ctx) -> Result<()> {
    let context = t.new_context()?;
    let buffer = Buffer::from_slice(&context, CL_MEM_READ_WRITE, &t.rng().vec::<u8>(LEN))?;
    let of_buffer = Destructors::register(buffer.raw() as usize, |callback| buffer.on_destroy(callback))?;
    let of_context = Destructors::register(context.raw() as usize, |callback| context.on_destroy(callback))?;
    drop((buffer, context));
    if !of_context.wait() {
        return Err(t.inconclusive("the context had not been deleted 10 s after its release"));
    }
    t.expect(of_buffer.wait(), "the context is deleted, but no destructor callback of its buffer has run")?;
    of_buffer.expect_all(t)
}

fn release_in_use(t: &Ctx, p: P) -> Result<()> {
    let (doomed, mut result) = (p.backing.track(t, LEN)?, Backing::Copied.track(t, LEN)?);
    let (bytes, host) = (doomed.model().to_vec(), Memory::host(t.context(), &t.poison::<u8>(LEN)));
    // A destructor may reuse the host's memory, so one that runs early spoils the result.
    let storage = Arc::new(doomed.host().cloned());
    let (reused, poison) = (Arc::downgrade(&storage), t.poison::<u8>(LEN));
    let destructors = Destructors::register(doomed.buffer().raw() as usize, |callback| {
        doomed.buffer().on_destroy(callback)
    })?;
    doomed.buffer().on_destroy(move |_| {
        if let Some(Some(memory)) = reused.upgrade().as_deref() {
            memory.store(&poison);
        }
    })?;
    // Work in front, so that the user has hardly begun when the buffer is released.
    let ballast_words = (t.caps().max_alloc_size / 128).clamp(1, 1 << 15) as usize * 32;
    let ballast = Buffer::<u32>::new(t.context(), CL_MEM_READ_WRITE, ballast_words)?;
    for round in 0..4 {
        t.queue().enqueue().with_event(false).fill(&ballast, &[round; 32], 0, ballast.len())?;
    }
    let (kernel, command) = (t.kernel()?, t.queue().enqueue().with_event(false));
    let mut sub = None;
    match p.user {
        User::Kernel => t.launch(&kernel, &bytes_range(LEN), &[result.buffer(), doomed.buffer(), &9_u8])?,
        User::Copy => drop(command.copy((doomed.buffer(), 0), (result.buffer(), 0), LEN)?),
        User::Read => drop(command.read(doomed.buffer(), 0, &host)?),
        User::SubBuffer => sub = Some(doomed.buffer().sub(0, 0, LEN)?),
    }
    destructors.expect_none(t, "before the release")?;
    let (context, keep) = (t.context(), doomed.release());
    // Takes the place of storage that was freed too soon.
    let _successor = Buffer::from_slice(context, CL_MEM_READ_WRITE, &t.poison::<u8>(LEN))?;
    t.queue().finish()?;
    if let Some(sub) = sub {
        t.queue().enqueue().copy((&sub, 0), (result.buffer(), 0), LEN)?.wait()?;
        destructors.expect_none(t, "while a sub-buffer lives")?;
    }
    if p.user == User::Read {
        t.expect_slice("what was read from the released buffer", &host.load(), &bytes)?;
    } else {
        result.put(0, &if p.user == User::Kernel { stirred(&bytes, 9) } else { bytes });
        result.check(t, "what came from the released buffer")?;
    }
    drop((kernel, keep));
    destructors.expect_all(t)
}
