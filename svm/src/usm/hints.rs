//! Migration and advice. Both are hints, which change no byte unless they are told to discard it.

use crate::{
    place::Place,
    probe::{self, Probe},
};
use harness::{cl::ClResult, prelude::*};

const SIZE: usize = 20_000;
/// The extension defines no advice: these are none at all, the lowest bit, and the first that it reserves.
const ADVICE: [u32; 3] = [0, 1, 0x4208];
const OPERANDS: &str = "the extension leaves unresolved which pointers and sizes a hint takes";

axis! {
    enum Hint {
        ToDevice = "to_device",
        ToHost = "to_host",
        /// The memory is there already.
        ToHostAgain = "to_host_again",
        DiscardToDevice = "discard_to_device",
        DiscardToHost = "discard_to_host",
        Advise = "advise",
    }
}
axis! { enum Span { Whole = "whole", Front = "front", Interior = "interior" } }
params! { struct P { memory: Place = Place::allocated(), hint: Hint, range: Span } }

pub fn register(suite: &mut Suite) {
    probe::test::<P>(
        suite,
        "usm_hints",
        "A migration or advice changes no byte, except those that it discards.",
    )
    .spec(super::HINTS)
    .keep(|p| p.memory.usm().is_some())
    // A migration may be widened to whole pages, so it can discard more than its range.
    .keep(|p| p.range == Span::Whole || !matches!(p.hint, Hint::DiscardToDevice | Hint::DiscardToHost))
    .keep(|p| p.hint != Hint::ToHostAgain || p.range == Span::Whole && p.memory.is_shared_usm())
    .needs(|p| p.memory.needs())
    .cost(|_| 4)
    .wimpy_pairs()
    .run(hint);
}

fn is_invalid<T>(result: &ClResult<T>) -> bool {
    result.as_ref().is_err_and(|error| error.code == CL_INVALID_VALUE)
}

/// Advice that the driver accepts for such memory. It may refuse all, and then the case is Skip.
pub fn accepted_advice(t: &Ctx, memory: Place) -> Result<u32> {
    let trial = memory.storage().allocate::<u8>(t.context(), SIZE)?;
    for advice in ADVICE {
        let enqueued = t.queue().enqueue().with_event(false).usm_advise(&trial.ptr(), SIZE, advice);
        if !is_invalid(&enqueued) {
            return Ok(enqueued?.wait().map(|()| advice)?);
        }
    }
    Err(t.skip("needs some advice that the driver accepts"))
}

fn hint(t: &Ctx, p: P) -> Result<()> {
    let (probe, discard) = (Probe::new(t)?, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
    let mut tracked = probe.track(p.memory, SIZE)?;
    let span = match p.range {
        Span::Whole => 0..SIZE,
        Span::Front => 0..4099,
        Span::Interior => 4099..13_100,
    };
    let flags = match p.hint {
        Hint::ToDevice | Hint::Advise => 0,
        Hint::ToHost | Hint::ToHostAgain => CL_MIGRATE_MEM_OBJECT_HOST,
        Hint::DiscardToDevice => discard,
        Hint::DiscardToHost => discard | CL_MIGRATE_MEM_OBJECT_HOST,
    };
    let (command, start) = (t.queue().enqueue(), tracked.memory().at(span.start));
    if p.hint == Hint::ToHostAgain {
        t.queue().enqueue().usm_migrate(&start, span.len(), flags)?.wait()?;
    }
    let enqueued = match p.hint {
        Hint::Advise => command.usm_advise(&start, span.len(), accepted_advice(t, p.memory)?),
        _ => command.usm_migrate(&start, span.len(), flags),
    };
    if is_invalid(&enqueued) && p.hint == Hint::ToDevice {
        // Before that version, flags of 0 were invalid.
        t.require(&Need::usm_version(1, 2).condition())?;
    }
    if is_invalid(&enqueued) && (p.range == Span::Interior || !p.memory.is_shared_usm()) {
        t.advise(OPERANDS, enqueued.map(drop))?;
    } else {
        enqueued?.wait()?;
    }
    if flags & discard == 0 {
        probe.expect("the allocation after the hint", &tracked)?;
    }
    probe.scramble(&mut tracked, span)?;
    probe.expect("an allocation whose range a kernel wrote after the hint", &tracked)
}
