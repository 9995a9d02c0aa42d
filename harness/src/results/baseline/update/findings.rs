//! Records which findings the lines of a baseline know.

use super::{Draft, Groups};
use crate::results::baseline::{
    sheet::{Expected, Line},
    wanted::with_lost_workers,
};
use std::{cmp::Reverse, collections::HashMap};

impl Draft<'_> {
    /// Gives each line the findings of its cases. Where they differ, the line keeps those of most cases, and the
    /// others get lines of their own after it.
    pub(super) fn record_findings(&mut self, exact: bool) {
        let (baseline, observed) = (self.baseline(), self.observed);
        let mut lines = HashMap::<_, Groups>::new();
        for (name, outcome) in observed.cases().filter(|(_, outcome)| !outcome.findings().is_empty()) {
            let rule = baseline.rule(name, outcome.status);
            let Some(rule) = rule.filter(|rule| rule.expected.agrees_with(outcome.status)) else { continue };
            let (mut expected, mut known) = self.wanted.of(name, outcome);
            // What comes and goes is not forgotten for one run without it.
            if rule.expected == Expected::AnyFailure {
                expected = rule.expected;
                known = match rule.known {
                    Some(before) => known.or(Some(before.clone())),
                    None => known.map(|keys| with_lost_workers(&keys).into()),
                };
            }
            if let (Some(keys), Some(before)) = (&mut known, rule.known)
                && (rule.expected == Expected::AnyFailure || self.flakes.reason(name).is_some())
            {
                *keys = (&**keys | &**before).into();
            }
            lines.entry(rule.at).or_default().entry((expected, known)).or_default().push(name);
        }
        self.edit(|at, line| {
            let (Line::Entry { name, rest, known, .. }, Some(groups)) = (&line, lines.remove(&at)) else {
                return vec![line];
            };
            // The findings of a line that also speaks for cases with no result may be theirs.
            let is_shared = known.is_some() && name.contains('*') && !observed.has_all_of(name);
            let mut groups = Vec::from_iter(groups);
            groups.sort_by_key(|(_, cases)| Reverse(cases.len()));
            let (mut lines, before) = (Vec::from_iter(is_shared.then(|| line.clone())), known);
            for ((expected, known), cases) in groups {
                let is_known =
                    known.as_ref().zip(before.as_ref()).is_some_and(|(now, before)| now.is_subset(before));
                let names = match (is_shared, lines.is_empty()) {
                    (true, _) if is_known => continue,
                    (_, true) => vec![name.clone()],
                    _ => observed.names_for(&cases, exact),
                };
                let entry = |name| Line::Entry { name, expected, rest: rest.clone(), known: known.clone() };
                lines.extend(names.into_iter().map(entry));
            }
            lines
        });
    }
}
