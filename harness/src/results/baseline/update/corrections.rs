//! Changes or removes the lines that are no longer true.

use super::Draft;
use crate::{
    base::Status,
    results::baseline::sheet::{Expected, Line},
};
use std::collections::HashMap;

impl Draft<'_> {
    pub(super) fn correct_exact_lines(&mut self) {
        let (observed, flakes) = (self.observed, self.flakes.clone());
        self.edit(|_, line| {
            let Line::Entry { name, expected, rest, .. } = &line else { return vec![line] };
            match observed.get(name).map(|outcome| outcome.status) {
                Some(status) if expected.agrees_with(status) => vec![line],
                Some(Status::Skip) => Vec::new(),
                Some(status) if flakes.reason(name).is_none() => {
                    // A reason still holds for another kind of failure, but not for a first one.
                    let changed = Line::Entry {
                        name: name.clone(),
                        expected: Expected::Is(status),
                        rest: rest.clone(),
                        known: None,
                    };
                    Vec::from_iter((status.is_failure() && expected.is_failure()).then_some(changed))
                }
                _ => vec![line],
            }
        });
    }

    /// Narrows each wildcard that is no longer true. One that also speaks for cases with no result stays, and
    /// gets exceptions later.
    pub(super) fn correct_wildcards(&mut self, exact: bool) {
        let (baseline, observed) = (self.baseline(), self.observed);
        let mut decided = HashMap::<_, (Vec<&str>, bool)>::new();
        for (name, outcome) in observed.cases().filter(|(_, outcome)| outcome.status != Status::Skip) {
            let Some(rule) = baseline.rule(name, outcome.status) else { continue };
            let (still_true, has_exception) = decided.entry(rule.at).or_default();
            if baseline.judge(name, outcome).verdict.is_failure() {
                *has_exception = true;
            } else {
                still_true.push(name);
            }
        }
        self.edit(|at, line| {
            let Line::Entry { name, expected, rest, known } = &line else { return vec![line] };
            let (still_true, has_exception) = decided.remove(&at).unwrap_or_default();
            if !name.contains('*') || !(exact || has_exception && observed.has_all_of(name)) {
                return vec![line];
            }
            let narrowed = observed.names_for(&still_true, exact).into_iter();
            let narrowed = narrowed.map(|name| Line::Entry {
                name,
                expected: *expected,
                rest: rest.clone(),
                known: known.clone(),
            });
            (!observed.has_all_of(name)).then(|| line.clone()).into_iter().chain(narrowed).collect()
        });
    }
}
