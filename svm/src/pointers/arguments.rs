//! An argument in SVM or USM is the one that was set when the kernel was enqueued.

use crate::{
    place::{Api, Place, by},
    probe::{self, ITEMS, Probe},
};
use harness::{kits::hold::Hold, prelude::*};

const LEN: usize = 300;

axis! {
    /// What the target argument is in three launches of one kernel object.
    enum Targets {
        /// Set once.
        Kept = "kept",
        Offsets = "offsets",
        Allocations = "allocations",
        /// A pointer, a buffer, and a pointer again.
        Buffer = "buffer",
        /// Set once; each later launch is of a clone of the kernel before.
        Cloned = "cloned",
    }
}
params! { struct Late { memory: Storage = [Storage::Fine, Storage::FineAtomics, Storage::System] } }
params! { struct P { memory: Place = Place::for_kernels(), targets: Targets, held: bool } }

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<P>(
        suite,
        api,
        "kernel_arguments",
        "Each launch uses the pointers that were set when it was enqueued.",
    )
    .spec(by(api, "OpenCL_API#clSetKernelArgSVMPointer", crate::usm::KERNELS))
    .keep(move |p| p.memory.api() == api)
    .also_checks(&["OpenCL_API#clCloneKernel"])
    .needs(|p| p.memory.needs() & Need::opencl(2, 1).when(p.targets == Targets::Cloned))
    .timeout(20)
    .also_wimpy(|_| true)
    .run(launches);
}

pub fn register_late(suite: &mut Suite) {
    probe::test::<Late>(
        suite,
        "svm_write_after_enqueue",
        "A kernel sees what the host wrote before releasing it, with no map.",
    )
    .spec("OpenCL_API#memory-ordering-rules")
    .also_checks(&["OpenCL_API#_host_side_and_device_side_commands"])
    .needs(|p| p.memory.needs())
    .timeout(20)
    .run(late);
}

fn late(t: &Ctx, p: Late) -> Result<()> {
    let probe = Probe::new(t)?;
    let (mut tracked, gate) = (probe.track(p.memory, 2 * LEN)?, UserEvent::new(t.context())?);
    let copying = probe
        .flip(t.queue().enqueue().after(&[&gate]), [&tracked.memory().at(LEN), tracked.memory()], LEN, 0)?
        .event();
    Hold::new(t, &[t.queue()]).release_after(&gate, &[&copying], || {
        tracked.store(0, &t.rng().vec(LEN));
        Ok(())
    })?;
    copying.wait()?;
    tracked.model_mut().copy_within(0..LEN, LEN);
    tracked.check_loaded(t, "the late bytes and their copy", 0..2 * LEN)
}

fn launches(t: &Ctx, p: P) -> Result<()> {
    let (probe, mut kernel) = (Probe::new(t)?, t.kernel()?);
    let source = probe.track(p.memory, LEN)?;
    let mut allocations = [probe.track(p.memory, 3 * LEN)?, probe.track(p.memory, 3 * LEN)?];
    let (buffer, mut in_buffer) = (t.poisoned_buffer::<u8>(LEN)?, t.poison::<u8>(LEN));
    let gate = UserEvent::new(t.context())?;
    let list: &[&Event] = if p.held { &[&gate] } else { &[] };
    kernel.set_arg(1, &source.memory().arg())?;
    for launch in 0..3 {
        // Each launch is shorter than the last, so that all three leave a trace in one target.
        let (len, key) = (LEN - 50 * launch, 1 + launch as u8);
        let written = Vec::from_iter(source.model()[..len].iter().map(|byte| byte ^ key));
        let (which, first) = match p.targets {
            Targets::Kept | Targets::Cloned => (0, 1),
            Targets::Offsets | Targets::Buffer => (0, launch * LEN),
            Targets::Allocations => (launch % 2, 0),
        };
        if p.targets == Targets::Cloned && launch > 0 {
            kernel = kernel.try_clone()?;
        }
        if p.targets == Targets::Buffer && launch == 1 {
            kernel.set_arg(0, &buffer)?;
            in_buffer[..len].copy_from_slice(&written);
        } else {
            if !matches!(p.targets, Targets::Kept | Targets::Cloned) || launch == 0 {
                kernel.set_arg(0, &allocations[which].memory().at(first).arg())?;
            }
            allocations[which].put(first, &written);
        }
        kernel.set_arg(2, &(len as u32))?;
        kernel.set_arg(3, &key)?;
        t.queue().enqueue().after(list).kernel(&kernel, &Range::new(&[ITEMS]))?;
    }
    gate.complete()?;
    t.go_on(t.expect_contents("the buffer", &buffer, &in_buffer))?;
    allocations.iter().try_for_each(|tracked| probe.expect("a target", tracked))
}
