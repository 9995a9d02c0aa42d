//! Few wildcard names for many cases of one test.

use std::collections::HashMap;

/// The most choices of parameters that are tried; those that fix few come first.
const CHOICES: usize = 512;

/// The fewest cases that are worth a wildcard; two often share their parameters by chance.
pub(super) const FEWEST: usize = 3;

/// What a name may do with a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    MustMatch,
    MayMatch,
    MustNotMatch,
}

/// Names that together match as `cases` demand. These must be all cases of one test.
pub fn compress(cases: &[(&str, Role)]) -> Vec<String> {
    let parts = Vec::from_iter(cases.iter().map(|(name, _)| Vec::from_iter(name.split('.'))));
    let mut open = Vec::from_iter(cases.iter().map(|&(_, role)| role == Role::MustMatch));
    let len = parts.first().map_or(0, Vec::len);
    // A bit per part of a name; the area and the test are always fixed.
    let is_regular = len <= 18 && parts.iter().all(|parts| parts.len() == len);
    let mut choices =
        Vec::from_iter((0..if is_regular { 1_u32 << len } else { 0 }).filter(|bits| bits & 3 == 3));
    choices.sort_by_key(|bits| bits.count_ones());
    let mut names = Vec::new();
    for fixed in choices.into_iter().take(CHOICES) {
        let is_fixed = |position: usize| fixed >> position & 1 == 1;
        let key =
            |case: usize| Vec::from_iter((0..len).map(|at| if is_fixed(at) { parts[case][at] } else { "*" }));
        let mut candidates = HashMap::<_, Vec<usize>>::new();
        (0..cases.len())
            .filter(|&case| open[case])
            .for_each(|case| candidates.entry(key(case)).or_default().push(case));
        if candidates.is_empty() {
            break;
        }
        candidates.retain(|_, matched| matched.len() >= FEWEST);
        let mut others = (0..cases.len()).filter(|&case| cases[case].1 == Role::MustNotMatch);
        while let Some(case) = others.next().filter(|_| !candidates.is_empty()) {
            candidates.remove(&key(case));
        }
        for (mut key, matched) in candidates {
            key.dedup();
            names.push(key.join("."));
            matched.into_iter().for_each(|case| open[case] = false);
        }
    }
    names.extend(cases.iter().zip(open).filter(|(_, open)| *open).map(|((name, _), _)| name.to_string()));
    names.sort();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fixes_only_the_parameters_that_matter() {
        let name = |n: usize| format!("a.t.x={}.y={}.z={}", n / 9, n / 3 % 3, n % 3);
        let names = Vec::from_iter((0..27).map(name));
        let compressed = |role: fn(usize) -> Role| {
            compress(&Vec::from_iter(names.iter().enumerate().map(|(n, name)| (&**name, role(n)))))
        };
        use Role::*;
        assert_eq!(compressed(|n| if n < 9 { MayMatch } else { MustMatch }), ["a.t.*"]);
        assert_eq!(
            compressed(|n| if n / 3 % 3 == 1 || n == 0 { MustMatch } else { MustNotMatch }),
            ["a.t.*.y=1.*", "a.t.x=0.y=0.z=0"]
        );
    }
}
