//! `clEnqueueSVMMigrateMem`.

use crate::{
    place::ALLOCATED,
    probe::{self, Probe},
};
use harness::prelude::*;

const SIZE: usize = 20_000;

axis! { enum To { Device = "device", Host = "host" } }
axis! {
    /// How the call names its ranges.
    enum Ranges {
        NullSizes = "null_sizes",
        ZeroSizes = "zero_sizes",
        Whole = "whole",
        /// A size of 0 means the whole allocation, also with a pointer into it.
        InteriorZero = "interior_zero",
        Part = "part",
        LastByte = "last_byte",
        /// Whole allocations and parts in one call.
        Mixed = "mixed",
    }
}

impl Ranges {
    /// The offset and the size that are passed for allocation `index`.
    fn of(self, index: usize) -> (usize, usize) {
        match self {
            Self::NullSizes => (index * 77, 0),
            Self::ZeroSizes => (0, 0),
            Self::Whole => (0, SIZE),
            Self::InteriorZero => (4099, 0),
            Self::Part => (4099 + index, 9001),
            Self::LastByte => (SIZE - 1, 1),
            Self::Mixed => [Self::Part, Self::ZeroSizes, Self::LastByte][index % 3].of(index),
        }
    }
}

params! {
    struct P {
        memory: Storage = ALLOCATED,
        to: To,
        /// `CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED`.
        discard: bool,
        ranges: Ranges,
        count: usize = [1, 3],
        event: bool,
    }
}

pub fn register(suite: &mut Suite) {
    probe::test::<P>(
        suite,
        "svm_migrate",
        "A migration changes no byte, except those that it was told to discard.",
    )
    .spec("OpenCL_API#clEnqueueSVMMigrateMem")
    .keep(|p| p.count > 1 || p.ranges != Ranges::Mixed)
    .needs(|p| p.memory.needs() & Need::opencl(2, 1))
    .cost(|_| 4)
    .wimpy_pairs()
    .also_wimpy(|p| p.memory == Storage::Coarse)
    .run(migrate);
}

fn migrate(t: &Ctx, p: P) -> Result<()> {
    let probe = Probe::new(t)?;
    let mut all = (0..p.count).map(|_| probe.track(p.memory, SIZE)).collect::<Result<Vec<_>>>()?;
    let ranges = Vec::from_iter((0..p.count).map(|index| p.ranges.of(index)));
    let pointers =
        Vec::from_iter(all.iter().zip(&ranges).map(|(tracked, range)| tracked.memory().at(range.0)));
    let sizes = Vec::from_iter(ranges.iter().map(|range| range.1).filter(|_| p.ranges != Ranges::NullSizes));
    let flags = if p.to == To::Host { CL_MIGRATE_MEM_OBJECT_HOST } else { 0 }
        | if p.discard { CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED } else { 0 };
    t.queue().enqueue().with_event(p.event).svm_migrate(p.count, &pointers, &sizes, flags)?.wait()?;
    for (tracked, (first, size)) in all.iter_mut().zip(ranges) {
        let moved = if size == 0 { 0..SIZE } else { first..first + size };
        if !p.discard {
            probe.expect("a migrated allocation", tracked)?;
        }
        probe.scramble(tracked, moved)?;
        probe.expect("an allocation whose migrated range a kernel wrote", tracked)?;
    }
    Ok(())
}
