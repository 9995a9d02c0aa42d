//! The start of a long race: each team's object, and what each work-item is told.

use crate::{
    case::{Case, Team},
    op::Op,
    script::{Crowd, ELEMENTS, SUB_GROUP_ELEMENTS, Script, Step, border, finite},
};
use harness::{base::Rng, types::ScalarTy};

/// A minimum or maximum moves by one in each call, and crosses zero or the middle of its range after this many.
const RUN_UP: u64 = 100;

/// A script of one step per work-item. Its `operand` is the object's first value, and its `value` the item's bound:
///
/// | Operation | The bound |
/// |---|---|
/// | A floating-point sum | The term, which every second call takes back |
/// | A minimum or maximum | The value at which the object stays |
/// | Any other | The bits that a random operand may have |
pub fn script(case: Case, crowd: Crowd, rng: &mut Rng) -> Script {
    let scalar = case.ty.scalar(64);
    let start = start(case.op, scalar, rng.u64());
    let mut memory = crowd.random_memory(scalar, rng);
    let teams = if case.team() == Team::SubGroup { crowd.group_size } else { 1 };
    let element = rng.below(2);
    for region in memory.chunks_mut(ELEMENTS) {
        region[element..].iter_mut().step_by(SUB_GROUP_ELEMENTS).take(teams).for_each(|it| *it = start);
    }
    let rivals = (crowd.items() / crowd.regions) as u64;
    let bound = |item: u64, rng: &mut Rng| match case.op {
        Op::Add | Op::Sub if scalar.is_float() => {
            // The sum stays exact, and above zero, whose sign depends on the rounding.
            let room = scalar.exact_max() as u64 - 1;
            // If all terms were equal, lanes that overwrite each other's sums would balance.
            let most = (room / rivals).max(2);
            let size = if item % rivals < room / most { 1 + rng.u64() % most } else { 0 };
            scalar.nearest(size as f64) | if case.op == Op::Sub { scalar.sign() } else { 0 }
        }
        // A float stays normal.
        Op::Min => start.wrapping_sub(scalar.sign() / 4) & scalar.mask(),
        Op::Max => start.wrapping_add(scalar.sign() / 4) & scalar.mask(),
        _ => finite(scalar, u64::MAX),
    };
    let step = |item| Step { operand: start, value: bound(item, rng), element: element as u32, flags: 0 };
    Script { case, scalar, crowd, len: 1, steps: (0..crowd.items() as u64).map(step).collect(), memory }
}

fn start(op: Op, scalar: ScalarTy, random: u64) -> u64 {
    let start = match op {
        Op::Add | Op::Sub | Op::Min | Op::Max if scalar.is_float() => scalar.nearest(1.0),
        Op::Min => border(scalar) + RUN_UP,
        Op::Max => border(scalar).wrapping_sub(RUN_UP),
        _ => finite(scalar, random),
    };
    start & scalar.mask()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::Ty;
    use std::collections::BTreeSet;

    #[test]
    fn the_terms_of_a_large_group_of_halves_differ_and_sum_exactly() {
        let crowd = Crowd { groups: 1, group_size: 1024, host_rows: 0, regions: 1 };
        let script =
            script(Case { ty: Ty::HALF, ..Case::of(Op::Add) }, crowd, &mut Rng::for_case(0, "terms"));
        let term = |step: &Step| (0..=2).find(|&size| script.scalar.nearest(size.into()) == step.value);
        let terms: Vec<u32> = script.steps.iter().map(|step| term(step).unwrap()).collect();
        assert!(BTreeSet::from_iter(&terms).is_superset(&[&1, &2].into()));
        assert!(terms.iter().sum::<u32>() < 2048);
    }
}
