//! `clEnqueueSVMMemcpy`.

use crate::{
    place::Place,
    probe::{self, Probe},
};
use harness::prelude::*;

/// Bytes on either side of a range, and a multiple of every type's size.
const MARGIN: usize = 256;

/// Lies in a read-only segment, which a driver cannot pin for writing.
static READ_ONLY: [u8; 20_000] = {
    let (mut bytes, mut index) = ([0; 20_000], 0);
    while index < bytes.len() {
        bytes[index] = (index % 251) as u8;
        index += 1;
    }
    bytes
};

axis! {
    /// Where the two ranges start in their allocations.
    enum Start {
        Base = "base", Aligned = "aligned", OddSource = "odd_source", OddTarget = "odd_target", BothOdd = "both_odd",
    }
}

impl Start {
    /// The offsets of the source and the target.
    fn offsets(self, rng: &mut Rng) -> (usize, usize) {
        let mut odd = || rng.below(MARGIN / 2) * 2 + 1;
        match self {
            Self::Base => (0, 0),
            Self::Aligned => (MARGIN / 2, MARGIN),
            Self::OddSource => (odd(), MARGIN),
            Self::OddTarget => (MARGIN, odd()),
            Self::BothOdd => (odd(), odd()),
        }
    }
}

params! {
    struct Copy {
        from: Place,
        to: Place,
        size: usize = [1, 3, 8, 63, 64, 257, 4096, 4099, 65_536, 1_048_583],
        start: Start,
        blocking: bool,
        event: bool,
    }
}
params! { struct Sweep { from: Place, to: Place } }
params! { struct Within { memory: Place, size: usize = [1, 100, 4096], gap: usize = [0, 1, 4096], upward: bool } }
params! { struct Static { to: Place, size: usize = [1, 100, 4096, 19_999], blocking: bool } }

pub fn register(suite: &mut Suite) {
    probe::test::<Copy>(suite, "svm_memcpy", "A copy changes its target's bytes and no others.")
        .spec("OpenCL_API#clEnqueueSVMMemcpy")
        .needs(|p| p.from.needs() & p.to.needs())
        .cost(|p| 2 + p.size as u32 / 50_000)
        .wimpy_pairs()
        .also_wimpy(|p| {
            p.size <= 65_536 && [p.from, p.to].iter().all(|side| [Place::Coarse, Place::Host].contains(side))
        })
        .run(copy);
    probe::test::<Sweep>(
        suite,
        "svm_memcpy_sweep",
        "Copies of every small size, and around each power of two, are exact.",
    )
    .spec("OpenCL_API#clEnqueueSVMMemcpy")
    .needs(|p| p.from.needs() & p.to.needs())
    .cost(|_| 20)
    .wimpy_pairs()
    .run(sweep);
    probe::test::<Within>(
        suite,
        "svm_memcpy_within",
        "Ranges of one allocation may touch without overlapping.",
    )
    .spec("OpenCL_API#clEnqueueSVMMemcpy")
    .needs(|p| p.memory.needs())
    .wimpy_pairs()
    .run(|t, p| {
        let probe = Probe::new(t)?;
        let mut both = probe.track_in(p.memory, 2 * p.size + p.gap)?;
        let (from, to) = if p.upward { (0, p.size + p.gap) } else { (p.size + p.gap, 0) };
        t.queue().enqueue().svm_copy(&both.memory().at(to), &both.memory().at(from), p.size)?.wait()?;
        both.model_mut().copy_within(from..from + p.size, to);
        probe.expect("the allocation", &both)
    });
    probe::test::<Static>(suite, "svm_memcpy_static", "The source of a copy may be read-only static memory.")
        .spec("OpenCL_API#clEnqueueSVMMemcpy")
        .needs(|p| p.to.needs())
        .wimpy_pairs()
        .run(|t, p| {
            let (probe, bytes) = (Probe::new(t)?, &READ_ONLY[1..][..p.size]);
            let mut to = probe.track_in(p.to, p.size + 2 * MARGIN)?;
            let command = t.queue().enqueue().blocking(p.blocking);
            command.svm_copy(&to.memory().at(MARGIN), &Ptr::of_static(bytes), p.size)?.wait()?;
            to.put(MARGIN, bytes);
            probe.expect("the target", &to)
        });
}

fn copy(t: &Ctx, p: Copy) -> Result<()> {
    let probe = Probe::new(t)?;
    let (source, target) = p.start.offsets(&mut t.rng());
    // From the base, the source is exactly as long as the copy: its last byte is the allocation's.
    let mut from = probe.track_in(p.from, source + p.size + source)?;
    let mut to = probe.track_in(p.to, target + p.size + MARGIN)?;
    to.put(target, &from.model()[source..][..p.size]);

    let command = t.queue().enqueue().blocking(p.blocking).with_event(p.event);
    let copying = command.svm_copy(&to.memory().at(target), &from.memory().at(source), p.size)?;
    if !p.blocking {
        copying.wait()?;
    }
    if !from.memory().is_coarse() {
        // The source is the host's again.
        from.store(source + p.size - 1, &[!from.model()[source + p.size - 1]]);
    }
    let at_once = match to.memory().is_coarse() {
        true => Ok(()),
        false => to.check_loaded(t, "the target as soon as the copy has ended", 0..to.model().len()),
    };
    t.go_on(at_once.and_then(|()| probe.expect("the target", &to)))?;
    probe.expect("the source", &from)
}

fn sweep(t: &Ctx, p: Sweep) -> Result<()> {
    let (probe, mut rng) = (Probe::new(t)?, t.rng());
    let sizes =
        Vec::from_iter((1..=130).chain((8..=15).flat_map(|power| (1 << power) - 1..=(1 << power) + 1)));
    let len = sizes.iter().map(|size| size + 16).sum::<usize>() + 16;
    let (from, mut to) = (probe.track_in(p.from, len)?, probe.track_in(p.to, len)?);
    let mut target = 0;
    for size in sizes {
        let source = rng.below(len - size);
        target += rng.range(1..=16);
        t.queue().enqueue().with_event(false).svm_copy(
            &to.memory().at(target),
            &from.memory().at(source),
            size,
        )?;
        to.put(target, &from.model()[source..][..size]);
        target += size;
    }
    probe.expect("the target", &to)
}
