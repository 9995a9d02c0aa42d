//! A kernel reports what it finds, and the host takes each report while the kernel still runs.

use super::{
    overlap::{start, until_overlap, while_running},
    protocol::{ATOMIC_MEMORY, Protocol, shared},
};
use crate::{place::Place, probe::ITEMS};
use harness::prelude::*;

const PIXELS: usize = 8192;
/// Slots beyond the last report, which must stay empty.
const SPARE: usize = 8;

params! { struct P { memory: Place = ATOMIC_MEMORY, sync: Protocol, targets: usize = [1, 3, 1000] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "svm_fine_grain_sync_buffers",
            "The host sees a running kernel's reports, each with its payload.",
        )
        .spec("OpenCL_API#memory-ordering-rules")
        .keep(|p| p.memory.usm().is_none())
        .needs(|p| p.sync.needs(p.memory))
        .kernel(|p| p.sync.unit(include_str!("search.cl")))
        .exclusive()
        .cost(|_| 40)
        .run(|t, p| until_overlap(t, |steps| search(t, p, steps)));
}

fn search(t: &Ctx, p: P, steps: u32) -> Result<bool> {
    let (mut rng, capacity) = (t.rng(), p.targets + SPARE);
    let (target, answer) = (rng.u32() | 1, rng.u32() | 1);
    // The last pixel and the first are always among the targets.
    let mut positions = Vec::from_iter(1..PIXELS as u32 - 1);
    rng.shuffle(&mut positions);
    positions.splice(..0, [PIXELS as u32 - 1, 0]);
    positions.truncate(p.targets);
    let mut pixels = Vec::from_iter(rng.vec::<u32>(PIXELS).iter().map(|pixel| pixel & !1));
    positions.iter().for_each(|&position| pixels[position as usize] = target);

    let share = |values: &[u32]| shared(t.queue(), p.memory, values);
    let (pixels, count, slots) = (share(&pixels)?, share(&[0])?, share(&vec![0; capacity])?);
    let (notes, answered, mail) = (share(&t.poison(capacity))?, share(&[0])?, share(&[0, 0])?);
    let (len, room) = (PIXELS as u32, capacity as u32);
    let args: [&dyn Arg; 10] =
        [&pixels, &len, &target, &count, &slots, &notes, &room, &answered, &mail, &steps];
    let running = [start(t.queue(), &t.kernel()?, &Range::new(&[ITEMS]), &args)?];

    let mut reports = Vec::new();
    for (index, slot) in slots.atomics_u32()[..p.targets].iter().enumerate() {
        let mut published = 0;
        let has_arrived = || {
            published = p.sync.observe(slot);
            published != 0
        };
        if !while_running(&running, has_arrived)? {
            break;
        }
        reports.push([published, notes.slice(index..index + 1).load()[0]]);
        if index == 0 {
            mail.slice(0..1).store(&[answer]);
            p.sync.publish(&answered.atomics_u32()[0], 1);
        }
    }
    running[0].wait()?;

    let at_end = Vec::from_iter(slots.load().into_iter().zip(notes.load()).map(<[u32; 2]>::from));
    t.expect_eq("the number of reports", count.load()[0] as usize, p.targets)?;
    t.go_on(t.check(judge(&reports, &at_end, &positions, target, t.poison(1)[0])))?;
    let echo = mail.load()[1];
    t.expect(
        echo == 0 || echo == !answer,
        "stale answer: the kernel saw the host's flag but not what was written before it",
    )?;
    Ok(echo == !answer)
}

/// A report is a position plus 1, and its note. `live` are the first ones, as the host saw them arrive.
fn judge(live: &[[u32; 2]], at_end: &[[u32; 2]], positions: &[u32], target: u32, poison: u32) -> Result<()> {
    let expected = Vec::from_iter(positions.iter().map(|position| [position + 1, position ^ target]));
    let (used, spare) = at_end.split_at(positions.len());
    compare::permutation("the reports", used, &expected)?;
    compare::equal("the unused slots", spare, &vec![[0, poison]; spare.len()])?;
    Ok(compare::equal("the reports as they arrived", live, &used[..live.len()])?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_repeated_stray_or_stale_report_is_found() {
        let (a, b, empty) = ([1, 8], [4, 11], [0, 99]);
        let is_right = |live: &[_], at_end: &[_]| judge(live, at_end, &[0, 3], 8, 99).is_ok();
        assert!(is_right(&[b], &[b, a, empty]));
        assert!(!is_right(&[], &[a, [5, 12], empty]));
        assert!(!is_right(&[], &[a, a, empty]));
        assert!(!is_right(&[], &[a, b, a]));
        assert!(!is_right(&[[4, 99]], &[b, a, empty]));
    }
}
