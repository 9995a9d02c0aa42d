//! Full and empty pipes, and pipes that wrap round. A single team acts, so a model knows every answer.

use super::{
    CLAUSE,
    order::{Bytes, interleaves},
    packet::Packet,
    rig::{Access, Rig, Via, Work, unit},
};
use harness::prelude::*;
use std::collections::VecDeque;

const STEPS: usize = 48;

params! { struct P { access: Access, capacity: usize = [1, 2, 7, 16, 61] } }

/// A write or a read, and its length from the number of packets that could be moved.
type Step = (bool, Box<dyn Fn(usize) -> usize>);

pub fn register(suite: &mut Suite) {
    let kernel = |p: P| {
        unit(Packet::usual(), p.access, if p.access == Access::Plain { Via::Loop } else { Via::Global })
    };
    suite
        .test::<P>("pipe_full_and_empty", "A full or empty pipe refuses a call, and works on afterwards.")
        .spec(CLAUSE)
        .needs(|p| p.access.needs())
        .kernel(kernel)
        .also_wimpy(|p| p.capacity == 7 && p.access != Access::SubGroup)
        .run(|t, p| {
            let step =
                |is_write, more| -> Step { (is_write, Box::new(move |available: usize| available + more)) };
            // A plain step that is too long moves what it can, and leaves nothing to the next.
            run(
                t,
                p,
                [step(false, 1), step(true, 1), step(true, 0), step(true, 1), step(false, 1), step(false, 0)],
            )
        });
    suite
        .test::<P>("pipe_wrap", "A pipe passes on many times its capacity.")
        .spec(CLAUSE)
        .needs(|p| p.access.needs())
        .kernel(kernel)
        // A ring that is too short overruns the driver's heap.
        .isolated()
        .run(|t, p| {
            let step = |drawn: usize| -> Step {
                let is_all = drawn & 2 == 0;
                (
                    drawn & 1 == 0,
                    Box::new(move |available| if is_all { available } else { drawn / 4 % (available + 1) }),
                )
            };
            run(t, p, t.rng().vec::<u32>(STEPS).into_iter().map(|drawn| step(drawn as usize)))
        });
}

fn run(t: &Ctx, p: P, steps: impl IntoIterator<Item = Step>) -> Result<()> {
    let rig = Rig::new(t, Packet::usual(), p.capacity)?;
    let (mut held, mut fresh) =
        (VecDeque::<Bytes>::new(), Packet::usual().draw(&mut t.rng(), STEPS * p.capacity));
    for (number, (is_write, len)) in steps.into_iter().enumerate() {
        let available = if is_write { p.capacity - held.len() } else { held.len() };
        let len = len(available);
        if len == 0 {
            continue;
        }
        let (run, rounds) = if p.access == Access::Plain { (1, len) } else { (len, 1) };
        let (work, fitting) = (Work { range: Range::groups(1, 1), run, rounds }, rounds.min(available / run));
        let context = || format!("step {number}, of {len} packets with {available} available");
        if is_write {
            let packets = fresh.split_off(fresh.len() - len);
            t.expect_eq("the refused writes", rig.put(work, &packets)?.1, rounds - fitting)
                .with_context(context)?;
            held.extend(packets.into_iter().take(fitting * run));
        } else {
            let (read, refused) = rig.take(work)?;
            t.expect_eq("the refused reads", refused, rounds - fitting).with_context(context)?;
            t.check(interleaves(&read, &Vec::from_iter(held.drain(..fitting * run))))
                .with_context(context)?;
        }
    }
    rig.holds(held.make_contiguous())
}
