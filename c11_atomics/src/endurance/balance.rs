//! Whether the calls of a long race happened one at a time, judged without their log.
//!
//! In a serial order, each call finds the value that the one before it left. So give every value a random weight, and
//! let each call add the weight of what it left and subtract that of what it found. All terms cancel but those of the
//! object's first and last values. A lost update leaves terms over, which cancel by chance once in 2³² races.

use crate::{
    case::Team,
    op::Op,
    oracle::{Verdicts, element_called, neighbours},
    script::{ELEMENTS, Script, Step},
};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;

/// As in `endure.cl`.
fn weight(value: u64) -> u32 {
    let bits = (value as u32)
        .wrapping_mul(0x9e37_79b1)
        .wrapping_add(((value >> 32) as u32).wrapping_mul(0x85eb_ca6b));
    let bits = (bits ^ bits >> 15).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 13
}

/// In `log`, a work-item's `value` is its sum, and its `operand` counts the calls that found another value than the
/// one before had left. Fails if the log itself is wrong.
pub fn judge(script: &Script, log: &[Step], memory: &[u64]) -> Result<Verdicts> {
    let mut sums = BTreeMap::<usize, u32>::new();
    for (row, (step, done)) in script.steps.iter().zip(log).enumerate() {
        let element = element_called(row, step, done, script.case.team() == Team::SubGroup)?;
        let sum = sums.entry(script.crowd.region(row) * ELEMENTS + element).or_default();
        *sum = sum.wrapping_add(done.value as u32);
    }
    let mut untouched = script.memory.clone();
    sums.keys().for_each(|&index| untouched[index] = memory[index]);
    let shared = sums.iter().try_for_each(|(&index, &sum)| {
        let (start, end) = (script.memory[index], memory[index]);
        // A call that leaves what it finds adds nothing to the sum, but the first minimum or maximum must write.
        ensure!(
            end != start || !matches!(script.case.op, Op::Min | Op::Max),
            "no call changed the shared object at element {index}"
        );
        ensure!(
            sum == weight(end).wrapping_sub(weight(start)),
            "no serial order of its calls leads the shared object at element {index} from {} to {}",
            script.scalar.show_bits(start),
            script.scalar.show_bits(end)
        );
        Ok(())
    });
    let interleaved = log.iter().any(|done| done.operand > 0);
    Ok(Verdicts { uncontended: Ok(()), shared, neighbours: neighbours(memory, &untouched), interleaved })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        case::Case,
        endurance::race,
        script::{Crowd, DONE},
    };
    use harness::base::Rng;

    /// Eight threads exchange their numbers in turn. `found` may change what the nth of them finds.
    fn verdicts(found: fn(u64, u64) -> u64, spoil: fn(&mut [Step], &mut [u64])) -> Result<Verdicts> {
        let crowd = Crowd { groups: 2, group_size: 4, host_rows: 0, regions: 1 };
        let script = race::script(Case::of(Op::Exchange), crowd, &mut Rng::for_case(0, "balance"));
        let (mut log, mut memory) = (script.steps.clone(), script.memory.clone());
        for (thread, done) in (0..).zip(&mut log) {
            let old = found(thread, std::mem::replace(&mut memory[done.element as usize], thread));
            (done.value, done.flags) = (weight(thread).wrapping_sub(weight(old)).into(), DONE);
        }
        spoil(&mut log, &mut memory);
        judge(&script, &log, &memory)
    }

    #[test]
    fn a_serial_order_balances_and_a_lost_update_does_not() {
        let sound = verdicts(|_, old| old, |_, _| {}).unwrap();
        assert!(sound.shared.is_ok() && sound.neighbours.is_ok());
        assert!(
            verdicts(|thread, old| if thread == 5 { 3 } else { old }, |_, _| {}).unwrap().shared.is_err()
        );
    }

    #[test]
    fn a_minimum_that_never_writes_is_found() {
        let crowd = Crowd { groups: 1, group_size: 4, host_rows: 0, regions: 1 };
        let script = race::script(Case::of(Op::Min), crowd, &mut Rng::for_case(0, "balance"));
        let log = Vec::from_iter(script.steps.iter().map(|&step| Step { value: 0, flags: DONE, ..step }));
        assert!(judge(&script, &log, &script.memory).unwrap().shared.is_err());
    }

    #[test]
    fn a_wrong_end_a_changed_neighbour_and_an_idle_thread_are_found() {
        let spoilt = |spoil| verdicts(|_, old| old, spoil);
        assert!(spoilt(|log, memory| memory[log[0].element as usize] = 6).unwrap().shared.is_err());
        assert!(spoilt(|_, memory| memory[2] ^= 1).unwrap().neighbours.is_err());
        assert!(spoilt(|log, _| log[3].flags = 0).is_err());
    }
}
