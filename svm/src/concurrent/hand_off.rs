//! The host and one work-item pass a payload back and forth.

use super::{
    overlap::{start, until_overlap, while_running},
    protocol::{ATOMIC_MEMORY, Protocol, shared},
};
use crate::{
    latitude::{USM_ORDER, open_in_usm},
    place::{Api, Place, by},
};
use harness::prelude::*;

const ROUNDS: u32 = 200;

params! { struct P { memory: Place = ATOMIC_MEMORY, sync: Protocol, words: usize = [1, 17, 2000] } }

pub fn register(suite: &mut Suite, api: Api) {
    suite
        .test::<P>(
            format!("{api}_hand_off"),
            "Plain writes before a release are seen after the acquire, in both directions.",
        )
        .spec(by(api, "OpenCL_API#memory-ordering-rules", crate::usm::KINDS))
        .also_checks(by(
            api,
            &[
                "OpenCL_API#_memory_consistency_for_svm_allocations",
                "OpenCL_API#memory-ordering-fence",
                "OpenCL_API#_atomic_operations",
            ],
            &[],
        ))
        .keep(move |p| p.memory.api() == api)
        .needs(|p| p.sync.needs(p.memory))
        .kernel(|p| p.sync.unit(include_str!("hand_off.cl")))
        .family("svm_hand_off")
        .exclusive()
        .cost(|_| 40)
        .run(|t, p| until_overlap(t, |steps| take_turns(t, p, steps)));
}

fn take_turns(t: &Ctx, p: P, steps: u32) -> Result<bool> {
    let (mut rng, share) = (t.rng(), |values: &[u32]| shared(t.queue(), p.memory, values));
    let (turn, payload, taken) = (share(&[0])?, share(&t.poison(p.words))?, share(&t.poison(1))?);
    let args: [&dyn Arg; 6] = [&turn.arg(), &payload.arg(), &(p.words as u32), &ROUNDS, &steps, &taken.arg()];
    let running = [start(t.queue(), &t.kernel()?, &Range::groups(1, 1), &args)?];

    let (flag, mut answered) = (&turn.atomics_u32()[0], 0);
    for round in 0..ROUNDS {
        let sent = rng.vec::<u32>(p.words);
        payload.store(&sent);
        p.sync.publish(flag, 2 * round + 1);
        if !while_running(&running, || p.sync.observe(flag) == 2 * round + 2)? {
            break;
        }
        let expected = Vec::from_iter(sent.iter().map(|word| word.wrapping_mul(5).wrapping_add(round)));
        let verdict = t.expect_slice("the payload that came back", &payload.load(), &expected);
        open_in_usm(t, p.memory, USM_ORDER, verdict)?;
        answered += 1;
    }
    running[0].wait()?;
    // The kernel's last answer need not have been visible before the wait.
    let taken = taken.load()[0];
    t.note("rounds", answered);
    t.expect(
        taken == answered || taken == answered + 1,
        format_args!("the number of turns: the kernel took {taken}, and the host saw {answered}"),
    )?;
    // The first turn can be ready before the kernel starts; every later one needs both sides.
    Ok(answered >= 2)
}
