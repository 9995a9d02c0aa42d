//! `clEnqueueSVMMap` and `clEnqueueSVMUnmap`.

use crate::{
    latitude::{UNCOUNTED_MAPS, require_maps},
    place::SHARED,
    probe::{self, Probe},
};
use harness::{kits::tracked::Tracked, prelude::*};
use std::ops::Range as Span;

axis! {
    pub enum MapFlags { Read = "read", Write = "write", ReadWrite = "read_write", Invalidate = "invalidate" }
}

impl MapFlags {
    pub fn bits(self) -> u64 {
        match self {
            Self::Read => CL_MAP_READ,
            Self::Write => CL_MAP_WRITE,
            Self::ReadWrite => CL_MAP_READ | CL_MAP_WRITE,
            Self::Invalidate => CL_MAP_WRITE_INVALIDATE_REGION,
        }
    }

    /// Does with a mapped span all that these flags allow.
    pub fn exercise(self, t: &Ctx, tracked: &mut Tracked, span: Span<usize>) -> Result<()> {
        let mut rng = t.rng();
        if self == Self::Invalidate {
            tracked.store(span.start, &rng.vec(span.len()));
            return Ok(());
        }
        tracked.check_loaded(t, "the mapped bytes", span.clone())?;
        if self != Self::Read {
            // Both ends change, and the bytes between them must survive.
            let len = span.len().div_ceil(3);
            tracked.store(span.start, &rng.vec(len));
            tracked.store(span.end - len, &rng.vec(len));
        }
        Ok(())
    }
}

axis! { pub enum Part { Whole = "whole", Head = "head", Middle = "middle", Tail = "tail", LastByte = "last_byte" } }

impl Part {
    pub fn of(self, size: usize) -> Span<usize> {
        let (early, late) = ((size / 3) | 1, size - ((size / 4) | 1));
        match self {
            Self::Whole => 0..size,
            Self::Head => 0..early,
            Self::Middle => early..late,
            Self::Tail => late..size,
            Self::LastByte => size - 1..size,
        }
    }
}

axis! {
    /// How the regions that are mapped at once lie. Only regions mapped for reading may overlap.
    enum Regions { Apart = "apart", Touching = "touching", Nested = "nested", Same = "same" }
}
axis! { enum Unmaps { InOrder = "in_order", Reversed = "reversed", OtherQueue = "other_queue" } }

params! {
    struct One {
        memory: Storage = SHARED,
        flags: MapFlags,
        size: usize = [16, 4096, 70_001],
        part: Part,
        blocking: bool,
        event: bool,
    }
}
params! { struct Several { memory: Storage = SHARED, flags: MapFlags, regions: Regions, unmap: Unmaps } }

pub fn register(suite: &mut Suite) {
    probe::test::<One>(
        suite,
        "svm_map",
        "A map shows what kernels wrote, and an unmap gives them what the host wrote.",
    )
    .also_checks(&[
        "OpenCL_API#clEnqueueSVMMap",
        "OpenCL_API#clEnqueueSVMUnmap",
        "OpenCL_API#_memory_consistency_for_svm_allocations",
    ])
    .needs(|p| p.memory.needs())
    .cost(|_| 3)
    .wimpy_pairs()
    .also_wimpy(|p| p.memory == Storage::Coarse)
    .run(one);
    probe::test::<Several>(
        suite,
        "svm_map_several",
        "Regions of one allocation are mapped and unmapped independently.",
    )
    .spec("OpenCL_API#clEnqueueSVMMap")
    .also_checks(&["OpenCL_API#clEnqueueSVMUnmap"])
    .keep(|p| p.flags == MapFlags::Read || p.regions <= Regions::Touching)
    .needs(|p| p.memory.needs())
    .wimpy_pairs()
    .run(several);
}

fn one(t: &Ctx, p: One) -> Result<()> {
    require_maps(t, p.memory)?;
    let probe = Probe::new(t)?;
    let (mut tracked, span) = (probe.track(p.memory, p.size)?, p.part.of(p.size));
    let (start, command) = (tracked.memory().at(span.start), || t.queue().enqueue().with_event(p.event));
    // Twice, since the second map must not be served from what the first fetched.
    for key in [0x3c, 0x99] {
        probe.flip(command(), [tracked.memory(), tracked.memory()], p.size, key)?;
        tracked.flip(key);
        let mapping = command().blocking(p.blocking).svm_map(&start, p.flags.bits(), span.len())?;
        if !p.blocking {
            mapping.wait()?;
        }
        let used = p.flags.exercise(t, &mut tracked, span.clone());
        command().svm_unmap(&start)?;
        used?;
    }
    probe.expect("the allocation after the unmap", &tracked)
}

fn several(t: &Ctx, p: Several) -> Result<()> {
    require_maps(t, p.memory)?;
    let probe = Probe::new(t)?;
    let mut tracked = probe.track(p.memory, 10_000)?;
    probe.scramble(&mut tracked, 0..10_000)?;
    let mut spans = match p.regions {
        Regions::Apart => [100..200, 0..7, 4000..9999],
        Regions::Touching => [33..4097, 0..33, 4097..10_000],
        Regions::Nested => [500..600, 0..10_000, 550..551],
        Regions::Same => [64..5000, 64..5000, 64..5000],
    };
    for span in &spans {
        t.queue().enqueue().svm_map(&tracked.memory().at(span.start), p.flags.bits(), span.len())?;
    }
    t.queue().finish()?;
    if p.unmap == Unmaps::Reversed {
        spans.reverse();
    }
    let other = Queue::new(t.context(), 0)?;
    let queue = if p.unmap == Unmaps::OtherQueue { &other } else { t.queue() };
    // Each region is used after the one before it was unmapped.
    for (index, span) in spans.iter().enumerate() {
        let start = tracked.memory().at(span.start);
        let unmap = || queue.enqueue().svm_unmap(&start)?.wait();
        if is_surely_mapped(&spans, index) {
            t.go_on(p.flags.exercise(t, &mut tracked, span.clone()))?;
            unmap()?;
        } else {
            t.advise(UNCOUNTED_MAPS, unmap())?;
        }
    }
    probe.expect("the allocation after the unmaps", &tracked)
}

/// Whether a span is still mapped once those before it are unmapped. One unmap may end all maps of its pointer.
fn is_surely_mapped(spans: &[Span<usize>], index: usize) -> bool {
    spans[..index].iter().all(|earlier| earlier.start != spans[index].start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_unmap_of_a_pointer_must_succeed() {
        let spans = [0..100, 50..60, 0..100];
        assert_eq!([0, 1, 2].map(|index| is_surely_mapped(&spans, index)), [true, true, false]);
    }
}
