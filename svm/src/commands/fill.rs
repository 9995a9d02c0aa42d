//! `clEnqueueSVMMemFill` and `clEnqueueMemFillINTEL`.

use crate::{
    place::{Api, Place, by, type_of_size},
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
        memory: Place = Place::for_kernels(),
        pattern: usize = PATTERN_SIZES,
        repeats: usize = [1, 2, 3, 32, 1001, 8193],
        /// In patterns from the allocation's start.
        offset: usize = [0, 1, 35],
        bytes: Bytes,
        event: bool,
    }
}
params! { struct Held { memory: Place = Place::for_kernels(), pattern: usize = PATTERN_SIZES } }

pub fn register(suite: &mut Suite, api: Api) {
    let clause = by(api, "OpenCL_API#clEnqueueSVMMemFill", crate::usm::COMMANDS);
    probe::test_of::<Fill>(
        suite,
        api,
        "fill",
        "A fill repeats its pattern over its range and changes nothing else.",
    )
    .spec(clause)
    .keep(move |p| p.memory.api() == api)
    .keep(move |p| api == Api::Svm || [1, 3, 1001].contains(&p.repeats))
    .keep(|p| p.pattern > 1 || p.bytes != Bytes::AllButLastEqual)
    .needs(|p| p.memory.needs() & type_of_size(p.pattern))
    .cost(|p| 2 + (p.pattern * p.repeats / 100_000) as u32)
    .wimpy_pairs()
    .also_wimpy(|p| p.memory <= Place::Fine && p.bytes == Bytes::Random && p.event)
    .run(fill);
    probe::test_of::<Held>(
        suite,
        api,
        "fill_pattern_reuse",
        "The pattern's memory may be reused once the call returns.",
    )
    .spec(clause)
    .keep(move |p| p.memory.api() == api)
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
    p.memory.api().fill(command, &target.memory().at(span.start), &pattern, span.len())?.wait()?;
    target.fill(span, &pattern);
    probe.expect("the allocation", &target)
}

/// Several fills wait behind a user event, all from one pattern variable.
fn reuse(t: &Ctx, p: Held) -> Result<()> {
    let (probe, mut rng, len) = (Probe::new(t)?, t.rng(), 5 * p.pattern);
    let mut target = probe.track(p.memory, 3 * len)?;
    let (gate, mut pattern) = (UserEvent::new(t.context())?, rng.vec::<u8>(p.pattern));
    for first in [0, len, 2 * len] {
        p.memory.api().fill(
            t.queue().enqueue().after(&[&gate]),
            &target.memory().at(first),
            &pattern,
            len,
        )?;
        target.fill(first..first + len, &pattern);
        pattern.iter_mut().for_each(|byte| *byte = byte.wrapping_add(77));
        black_box(&pattern);
    }
    gate.complete()?;
    probe.expect("the allocation", &target)
}
