//! The choice of a test's quick subset. It depends on neither the device nor the seed.

use super::{Company, registry::Family};
use crate::base::Rng;
use std::{borrow::Cow, collections::HashSet};

pub(crate) struct Candidate {
    /// The case's value on each axis.
    pub labels: Vec<Cow<'static, str>>,
    /// How much the case needs of a device.
    pub weight: usize,
}

/// Marks cases that together show every value of every axis, or every pair of values.
///
/// Values are covered twice: by cases drawn at random, which mix them well, and by the cases that need least,
/// so that a modest device does not skip the whole subset.
pub(crate) fn choose(test: &str, cases: &[Candidate], pairs: bool) -> Vec<bool> {
    let mut order = Vec::from_iter(0..cases.len());
    Rng::for_case(0, test).shuffle(&mut order);
    let mut chosen = vec![false; cases.len()];
    if cases.first().is_some_and(|case| case.labels.is_empty()) {
        chosen[0] = true;
    }
    cover(cases, &order, pairs, &mut chosen);
    order.sort_by_key(|&index| (cases[index].weight, !chosen[index]));
    cover(cases, &order, false, &mut chosen);
    chosen
}

/// Marks the wimpy case that most devices can run, and among those the cheapest.
pub(crate) fn smoke_of(test: &dyn Family) -> Vec<bool> {
    let wimpy = test.wimpy();
    let rank = |&case: &usize| {
        let need = test.needs(case);
        (need.has_condition(), need.weight(), test.company(case) != Company::Any, test.cost(case))
    };
    let chosen = (0..wimpy.len()).filter(|&case| wimpy[case]).min_by_key(rank);
    (0..wimpy.len()).map(|case| Some(case) == chosen).collect()
}

/// Marks each case in `order` that shows something that none before it did.
fn cover(cases: &[Candidate], order: &[usize], pairs: bool, chosen: &mut [bool]) {
    let mut seen = HashSet::new();
    for &index in order {
        let labels = &cases[index].labels;
        for (axis, label) in labels.iter().enumerate() {
            for partner in labels.iter().enumerate().take(axis + 1).skip(if pairs { 0 } else { axis }) {
                chosen[index] |= seen.insert((axis, label, partner));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three axes of eight values; only the first value of the last axis needs nothing.
    fn cube() -> Vec<Candidate> {
        let case = |n: usize| Candidate {
            labels: [n / 64, n / 8 % 8, n % 8].map(|value| value.to_string().into()).into(),
            weight: usize::from(!n.is_multiple_of(8)),
        };
        (0..512).map(case).collect()
    }

    fn distinct(pairs: bool, key: impl Fn(usize) -> Option<usize>) -> usize {
        let chosen = choose("test", &cube(), pairs);
        HashSet::<usize>::from_iter((0..512).filter(|&n| chosen[n]).filter_map(key)).len()
    }

    #[test]
    fn few_cases_show_every_value_also_on_a_modest_device() {
        assert!(distinct(false, Some) < 40);
        assert_eq!(distinct(false, |n| Some(n % 8)), 8);
        assert_eq!(distinct(false, |n| n.is_multiple_of(8).then_some(n / 64)), 8);
    }

    #[test]
    fn pairs_are_covered_on_request() {
        assert_eq!(distinct(true, |n| Some(n % 64)), 64);
        assert!(distinct(true, Some) < 200);
    }
}
