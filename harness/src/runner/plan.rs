//! From selected cases to shards and batches. Pure functions: no device, no clock.

use crate::{
    results::Shard,
    runner::{protocol::Shape, select::Case},
    suite::Company,
};
use std::collections::HashMap;

/// The estimated milliseconds after which a batch or a piece of a shard is closed, to keep the load even.
const COST_LIMIT: u32 = 4000;

/// A case that the device can run.
#[derive(Clone, Debug)]
pub struct Planned {
    pub case: Case,
    pub shape: Shape,
}

/// Cases of one area that are built as one program. Cases with the same unit are adjacent.
pub type Batch = Vec<Planned>;

/// Keeps one shard's cases. Runs of a test's cases are dealt out, costliest first, to the lightest shard;
/// that depends on no device, so machines that differ still agree.
pub fn shard(cases: Vec<Case>, shard: Shard) -> Vec<Case> {
    let total: u64 = cases.iter().map(|case| u64::from(case.cost)).sum();
    let limit = (total / u64::from(shard.count) / 16).clamp(1, COST_LIMIT.into());
    let mut pieces: Vec<(u64, Vec<Case>)> = Vec::new();
    for case in cases {
        let cost = u64::from(case.cost.max(1));
        match pieces.last_mut() {
            Some((sum, piece))
                if *sum < limit && (piece[0].area, piece[0].at.0) == (case.area, case.at.0) =>
            {
                *sum += cost;
                piece.push(case);
            }
            _ => pieces.push((cost, vec![case])),
        }
    }
    pieces.sort_by_key(|(cost, _)| std::cmp::Reverse(*cost));
    let mut loads = vec![0; pieces.len().min(shard.count as usize)];
    let mut kept = Vec::new();
    for (cost, piece) in pieces {
        let (index, load) = (1..).zip(&mut loads).min_by_key(|(_, load)| **load).expect("a shard per piece");
        *load += cost;
        if index == shard.index {
            kept.extend(piece);
        }
    }
    kept.sort_by_key(|case| (case.area, case.at));
    kept
}

/// Splits `items` into groups with equal keys, in the order of first appearance.
fn group_by<T, K: std::hash::Hash + Eq>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[position].push(item);
    }
    groups
}

/// Groups cases into batches. `most_cases` is `--batch`; without it each test's own limit on units holds.
pub fn batches(cases: Vec<Planned>, most_cases: Option<usize>) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    for group in group_by(cases, |planned| (planned.case.area, planned.shape.key, planned.shape.company)) {
        let (mut batch, mut units, mut cost) = (Batch::new(), 0, 0);
        for planned in group_by(group, |planned| planned.shape.unit).into_iter().flatten() {
            let new_unit = batch.last().is_none_or(|last| last.shape.unit != planned.shape.unit);
            let full = match most_cases {
                _ if planned.shape.company == Company::Isolated && planned.shape.batch != Shape::SHARING => {
                    true
                }
                Some(most) => batch.len() >= most,
                None => cost >= COST_LIMIT || new_unit && units >= planned.shape.batch,
            };
            if full && !batch.is_empty() {
                batches.push(std::mem::take(&mut batch));
                (units, cost) = (0, 0);
            }
            units += usize::from(new_unit || batch.is_empty());
            cost += planned.case.cost;
            batch.push(planned);
        }
        batches.push(batch);
    }
    // Exclusive batches stop every other worker, so they wait until the rest of their area is done. Isolated ones
    // are the likeliest to hang, and go first, while the other workers still have something to do.
    batches.sort_by_key(|batch| {
        let company = batch[0].shape.company;
        (batch[0].case.area, company == Company::Exclusive, company != Company::Isolated)
    });
    batches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{base::Rng, runner::protocol::CaseRef};

    fn case(index: u32, cost: u32) -> Case {
        Case { name: index.to_string(), area: 0, at: CaseRef(index / 100, index), cost }
    }

    fn batched(shapes: &[(u64, u64, Company)], most_cases: Option<usize>) -> Vec<Vec<u32>> {
        let plan = |(index, &(key, unit, company))| Planned {
            case: case(index, 1),
            shape: Shape { key, unit, batch: 2, company },
        };
        let batches = batches((0..).zip(shapes).map(plan).collect(), most_cases);
        batches.iter().map(|batch| batch.iter().map(|planned| planned.case.at.1).collect()).collect()
    }

    #[test]
    fn equal_units_count_once_and_keys_never_mix() {
        let shapes = [(0, 1), (0, 2), (9, 1), (0, 3), (0, 1)].map(|(key, unit)| (key, unit, Company::Any));
        assert_eq!(batched(&shapes, None), [&[0, 4, 1][..], &[3], &[2]]);
        assert_eq!(batched(&shapes, Some(1)).len(), 5);
    }

    #[test]
    fn isolated_cases_stand_alone_and_first_and_exclusive_ones_come_last() {
        let companies = [Company::Exclusive, Company::Any, Company::Isolated, Company::Isolated];
        assert_eq!(batched(&companies.map(|company| (0, 0, company)), Some(8)), [[2], [3], [1], [0]]);
    }

    #[test]
    fn shards_are_disjoint_complete_and_even() {
        let mut rng = Rng::for_case(0, "shards");
        for (len, count) in [(3, 5), (1000, 1), (1000, 4), (5000, 7)] {
            let cases = Vec::from_iter((0..len).map(|index| case(index, rng.range(1..=50) as u32)));
            let shards =
                Vec::from_iter((1..=count).map(|index| shard(cases.clone(), Shard { index, count })));
            let mut joined = shards.concat();
            joined.sort_by_key(|case| case.at);
            assert_eq!(joined, cases);
            let loads = Vec::from_iter(shards.iter().map(|s| s.iter().map(|case| case.cost).sum::<u32>()));
            assert!(
                len < 100 || loads.iter().max().unwrap() * 9 < loads.iter().min().unwrap() * 10,
                "{loads:?}"
            );
        }
    }
}
