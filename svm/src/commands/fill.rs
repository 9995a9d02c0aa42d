//! `clEnqueueSVMMemFill`.

use crate::{
    place::{SHARED, type_of_size},
    probe::{self, Probe},
};
use harness::prelude::*;
use std::hint::black_box;

/// The sizes of the scalar and vector types.
pub const PATTERN_SIZES: [usize; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

axis! {
    /// Drivers have short cuts for patterns that look uniform.
    enum Bytes { Random = "random", Zero = "zero", AllButLastEqual = "all_but_last_equal" }
}

params! {
    struct Fill {
        memory: Storage = SHARED,
        pattern: usize = PATTERN_SIZES,
        repeats: usize = [1, 2, 3, 32, 1001, 8193],
        /// In patterns from the allocation's start.
        offset: usize = [0, 1, 35],
        bytes: Bytes,
        event: bool,
    }
}
params! { struct Held { memory: Storage = SHARED, pattern: usize = PATTERN_SIZES } }

pub fn register(suite: &mut Suite) {
    probe::test::<Fill>(
        suite,
        "svm_fill",
        "A fill repeats its pattern over its range and changes nothing else.",
    )
    .spec("OpenCL_API#clEnqueueSVMMemFill")
    .keep(|p| p.pattern > 1 || p.bytes != Bytes::AllButLastEqual)
    .needs(|p| p.memory.needs() & type_of_size(p.pattern))
    .cost(|p| 2 + (p.pattern * p.repeats / 100_000) as u32)
    .wimpy_pairs()
    .also_wimpy(|p| p.memory <= Storage::Fine && p.bytes == Bytes::Random && p.event)
    .run(fill);
    probe::test::<Held>(
        suite,
        "svm_fill_pattern_reuse",
        "The pattern's memory may be reused once the call returns.",
    )
    .spec("OpenCL_API#clEnqueueSVMMemFill")
    .needs(|p| p.memory.needs() & type_of_size(p.pattern))
    .timeout(20)
    .wimpy_pairs()
    .run(reuse);
}

fn fill(t: &Ctx, p: Fill) -> Result<()> {
    let (probe, mut rng) = (Probe::new(t)?, t.rng());
    let span = p.offset * p.pattern..(p.offset + p.repeats) * p.pattern;
    let mut target = probe.track(p.memory, span.end + 300)?;
    let pattern = match p.bytes {
        Bytes::Random => rng.vec(p.pattern),
        Bytes::Zero => vec![0; p.pattern],
        Bytes::AllButLastEqual => [vec![0; p.pattern - 1], vec![0x80]].concat(),
    };
    let command = t.queue().enqueue().with_event(p.event);
    command.svm_fill(&target.memory().at(span.start), &pattern, span.len())?.wait()?;
    target.fill(span, &pattern);
    probe.expect("the allocation", &target)
}

/// Several fills wait behind a user event, all from one pattern variable.
fn reuse(t: &Ctx, p: Held) -> Result<()> {
    let (probe, mut rng, len) = (Probe::new(t)?, t.rng(), 5 * p.pattern);
    let mut target = probe.track(p.memory, 3 * len)?;
    let (gate, mut pattern) = (UserEvent::new(t.context())?, rng.vec::<u8>(p.pattern));
    for first in [0, len, 2 * len] {
        t.queue().enqueue().after(&[&gate]).svm_fill(&target.memory().at(first), &pattern, len)?;
        target.fill(first..first + len, &pattern);
        pattern.iter_mut().for_each(|byte| *byte = byte.wrapping_add(77));
        black_box(&pattern);
    }
    gate.complete()?;
    probe.expect("the allocation", &target)
}
