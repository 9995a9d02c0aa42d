//! `clEnqueueSVMMemcpy` and `clEnqueueMemcpyINTEL`.

use crate::{
    place::{Api, Place, by},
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

pub fn register(suite: &mut Suite, api: Api) {
    let clause = by(api, "OpenCL_API#clEnqueueSVMMemcpy", crate::usm::COMMANDS);
    probe::test_of::<Copy>(suite, api, "memcpy", "A copy changes its target's bytes and no others.")
        .spec(clause)
        .keep(move |p| p.from.goes_with(api) && p.to.goes_with(api))
        // USM has more pairs of kinds, so it takes fewer sizes.
        .keep(move |p| api == Api::Svm || [1, 63, 4099, 65_536].contains(&p.size))
        .needs(move |p| p.from.needs_with(api) & p.to.needs_with(api))
        .cost(|p| 2 + p.size as u32 / 50_000)
        .wimpy_pairs()
        .also_wimpy(move |p| {
            api == Api::Svm
                && p.size <= 65_536
                && [p.from, p.to].iter().all(|side| [Place::Coarse, Place::Host].contains(side))
        })
        .run(move |t, p| copy(t, api, p));
    let sweeps = probe::test_of::<Sweep>(
        suite,
        api,
        "memcpy_sweep",
        "Copies of every small size, and around each power of two, are exact.",
    )
    .spec(clause)
    .keep(move |p| p.from.goes_with(api) && p.to.goes_with(api))
    .needs(move |p| p.from.needs_with(api) & p.to.needs_with(api))
    .cost(|_| 20);
    if api == Api::Svm { sweeps.wimpy_pairs() } else { sweeps }.run(move |t, p| sweep(t, api, p));
    probe::test_of::<Within>(
        suite,
        api,
        "memcpy_within",
        "Ranges of one allocation may touch without overlapping.",
    )
    .spec(clause)
    .keep(move |p| p.memory.goes_with(api))
    .needs(move |p| p.memory.needs_with(api))
    .wimpy_pairs()
    .run(move |t, p| {
        let probe = Probe::new(t)?;
        let mut both = probe.track(p.memory, 2 * p.size + p.gap)?;
        let (from, to) = if p.upward { (0, p.size + p.gap) } else { (p.size + p.gap, 0) };
        api.copy(t.queue().enqueue(), &both.memory().at(to), &both.memory().at(from), p.size)?.wait()?;
        both.model_mut().copy_within(from..from + p.size, to);
        probe.expect("the allocation", &both)
    });
    probe::test_of::<Static>(
        suite,
        api,
        "memcpy_static",
        "The source of a copy may be read-only static memory.",
    )
    .spec(clause)
    .keep(move |p| p.to.goes_with(api))
    .needs(move |p| p.to.needs_with(api))
    .wimpy_pairs()
    .run(move |t, p| {
        let (probe, bytes) = (Probe::new(t)?, &READ_ONLY[1..][..p.size]);
        let mut to = probe.track(p.to, p.size + 2 * MARGIN)?;
        let command = t.queue().enqueue().blocking(p.blocking);
        api.copy(command, &to.memory().at(MARGIN), &Ptr::of_static(bytes), p.size)?.wait()?;
        to.put(MARGIN, bytes);
        probe.expect("the target", &to)
    });
}

fn copy(t: &Ctx, api: Api, p: Copy) -> Result<()> {
    let probe = Probe::new(t)?;
    let (source, target) = p.start.offsets(&mut t.rng());
    // From the base, the source is exactly as long as the copy: its last byte is the allocation's.
    let mut from = probe.track(p.from, source + p.size + source)?;
    let mut to = probe.track(p.to, target + p.size + MARGIN)?;
    to.put(target, &from.model()[source..][..p.size]);

    let command = t.queue().enqueue().blocking(p.blocking).with_event(p.event);
    let copying = api.copy(command, &to.memory().at(target), &from.memory().at(source), p.size)?;
    if !p.blocking {
        copying.wait()?;
    }
    if from.memory().is_direct() {
        // The source is the host's again.
        from.store(source + p.size - 1, &[!from.model()[source + p.size - 1]]);
    }
    let at_once = match to.memory().is_direct() {
        false => Ok(()),
        true => to.check_loaded(t, "the target as soon as the copy has ended", 0..to.model().len()),
    };
    t.go_on(at_once.and_then(|()| probe.expect("the target", &to)))?;
    probe.expect("the source", &from)
}

fn sweep(t: &Ctx, api: Api, p: Sweep) -> Result<()> {
    let (probe, mut rng) = (Probe::new(t)?, t.rng());
    let sizes =
        Vec::from_iter((1..=130).chain((8..=15).flat_map(|power| (1 << power) - 1..=(1 << power) + 1)));
    let len = sizes.iter().map(|size| size + 16).sum::<usize>() + 16;
    let (from, mut to) = (probe.track(p.from, len)?, probe.track(p.to, len)?);
    let mut target = 0;
    for size in sizes {
        let source = rng.below(len - size);
        target += rng.range(1..=16);
        api.copy(
            t.queue().enqueue().with_event(false),
            &to.memory().at(target),
            &from.memory().at(source),
            size,
        )?;
        to.put(target, &from.model()[source..][..size]);
        target += size;
    }
    probe.expect("the target", &to)
}
