//! Records the features that the device claims.

use super::Draft;
use crate::{
    base::CaseName,
    results::baseline::{
        claims::{self, Claims, NOTHING},
        judge::unclaimed,
        sheet::Line,
    },
};
use std::collections::{BTreeMap, BTreeSet};

impl Draft<'_> {
    /// Writes each area's claims at the head of its file, in place of its earlier record.
    pub(super) fn record_features(&mut self) {
        for (area, claimed) in self.claims() {
            self.edit(|_, line| Vec::from_iter((Claims::area_of(&line) != Some(&area)).then_some(line)));
            let features = if claimed.is_empty() { [NOTHING.into()].into() } else { claimed };
            let new = features.into_iter().map(|feature| Line::Claimed { feature, area: area.clone() });
            let lines = self.lines_of(&area);
            let at = lines
                .iter()
                .take_while(|line| Claims::area_of(line).is_some_and(|other| *other < *area))
                .count();
            let gap =
                lines.get(at).is_some_and(|line| *line != Line::Blank && Claims::area_of(line).is_none());
            lines.splice(at..at, new.chain(gap.then_some(Line::Blank)));
        }
    }

    /// The areas whose record changes, with their claims. Results of the first release show only what a device
    /// lacks, and all of that only if every test ran.
    fn claims(&self) -> BTreeMap<String, BTreeSet<String>> {
        let (recorded, observed) = (self.baseline().claims, self.observed);
        let mut lacking = BTreeMap::<&str, BTreeSet<String>>::new();
        for (name, outcome) in observed.cases() {
            lacking
                .entry(CaseName::parse(name).area)
                .or_default()
                .extend(unclaimed(outcome).map(String::from));
        }
        let inferred = lacking.into_iter().filter_map(|(area, lacking)| {
            let before = match recorded.of(area) {
                Some(claims) => claims.list().filter(|claimed| !claimed.is_disjoint(&lacking))?,
                None => Some(claims::of_first_release(area, "1"))
                    .filter(|all| !all.is_empty() && observed.has_each_test_of(area))?,
            };
            Some((area.to_owned(), &before - &lacking))
        });
        let stated = observed.conditions.features.iter().map(|(area, features)| {
            let claimed = features.iter().filter(|(_, claimed)| **claimed);
            (area.clone(), claimed.map(|(name, _)| name.clone()).collect())
        });
        let mut claims = BTreeMap::from_iter(inferred);
        claims.extend(stated);
        claims
    }
}
