//! Host memory that ends at a guard page, so that a command that touches a byte past it crashes.

use crate::{
    place::{Api, Place, by},
    probe::{self, Probe},
};
use harness::{
    kits::tracked::{Object, Tracked},
    prelude::*,
};

/// None is a multiple of a vector. Drivers change their method with the size.
const SIZES: [usize; 12] = [1, 3, 7, 15, 17, 33, 63, 129, 255, 1001, 4097, 70_003];

axis! {
    /// What uses the guarded memory. A fill and a kernel take it as system memory.
    enum Use {
        CopySource = "copy_source",
        CopyTarget = "copy_target",
        Fill = "fill",
        KernelSource = "kernel_source",
        KernelTarget = "kernel_target",
    }
}
params! { struct P { guarded: Use, memory: Place } }

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<P>(
        suite,
        api,
        "guard_page",
        "Copies, fills and kernels touch no host memory past their last byte.",
    )
    .keep(move |p| match p.guarded {
        Use::CopySource | Use::CopyTarget => p.memory.goes_with(api),
        _ => p.memory == by(api, Place::System, Place::UsmSystem),
    })
    .needs(move |p| p.memory.needs_with(api))
    .cost(|_| 10)
    .also_wimpy(|_| true)
    .run(move |t, p| {
        let probe = Probe::new(t)?;
        SIZES.into_iter().try_for_each(|size| touch(t, &probe, api, p, size))
    });
}

fn touch(t: &Ctx, probe: &Probe, api: Api, p: P, size: usize) -> Result<()> {
    let (mut rng, mut other) = (t.rng(), probe.track(p.memory, size)?);
    let bytes = rng.vec::<u8>(size);
    let mut guarded = Tracked::new(Object::Host(Memory::before_guard_page(t.context(), &bytes)), bytes);
    let (to, from) = match p.guarded {
        Use::CopySource | Use::KernelSource => (&mut other, &guarded),
        _ => (&mut guarded, &other),
    };
    let (command, [target, source]) = (t.queue().enqueue(), [&*to, from].map(|side| side.memory().ptr()));
    to.put(0, from.model());
    match p.guarded {
        Use::CopySource | Use::CopyTarget => {
            api.copy(command.blocking(rng.chance(0.5)), &target, &source, size)?
        }
        Use::Fill => {
            to.fill(0..size, &from.model()[..1]);
            api.fill(command, &target, &from.model()[..1], size)?
        }
        Use::KernelSource | Use::KernelTarget => {
            let [target, source] = [target, source].map(|side| by(api, side.arg(), side.usm_arg()));
            probe.flip(command, [&target, &source], size, 0)?
        }
    }
    .wait()?;
    probe.expect("the guarded memory", &guarded)?;
    probe.expect("the other side", &other)
}
