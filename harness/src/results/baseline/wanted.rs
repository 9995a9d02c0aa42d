//! What a baseline should say of a failing case.
//!
//! A fault that corrupts memory shows as Fail, Crash or Timeout by chance. Where a test shows signs of that, its
//! cases are expected to fail in any of these ways. They must still fail, and gain no other finding.

use super::{
    Observed,
    known::{self, Keys, Known},
    sheet::Expected,
};
use crate::base::{Finding, Impact, Outcome, Status, test_of};
use std::collections::{BTreeMap, BTreeSet};

/// What the failing cases of one test and one impact have shown.
#[derive(Default)]
struct Seen {
    statuses: BTreeSet<Status>,
    /// The findings of the cases that came to their end.
    completed: Keys,
    has_moved: bool,
}

pub(super) struct Wanted<'a>(BTreeMap<(&'a str, Impact), Seen>);

/// `keys`, with the crash and the hang that each of their impacts may turn into.
pub(super) fn with_lost_workers(keys: &Keys) -> Keys {
    let impacts = keys.iter().filter_map(|key| known::impact_of(key));
    let lost =
        impacts.flat_map(|impact| [Finding::CRASH, Finding::HANG].map(|name| format!("{impact}/{name}")));
    lost.chain(keys.iter().cloned()).collect()
}

impl<'a> Wanted<'a> {
    pub fn new(observed: &'a Observed) -> Self {
        let mut all = BTreeMap::<_, Seen>::new();
        for (name, outcome) in observed.cases() {
            for finding in outcome.findings() {
                let seen = all.entry((test_of(name), finding.impact)).or_default();
                seen.statuses.insert(outcome.status);
                seen.has_moved |= observed.moving.contains(name);
                if ![Finding::CRASH, Finding::HANG].contains(&&*finding.name) {
                    seen.completed.insert(finding.key());
                }
            }
        }
        Self(all)
    }

    pub fn of(&self, name: &str, outcome: &Outcome) -> (Expected, Known) {
        let (mut keys, mut expected) = (known::keys(outcome), Expected::Is(outcome.status));
        for impact in BTreeSet::from_iter(outcome.findings().iter().map(|finding| finding.impact)) {
            let seen = self.0.get(&(test_of(name), impact));
            let Some(seen) = seen.filter(|seen| seen.has_moved || seen.statuses.len() > 1) else { continue };
            expected = Expected::AnyFailure;
            keys.extend(with_lost_workers(&[format!("{impact}/{}", Finding::CRASH)].into()));
            // A case that was cut short would have had the findings of its like. If none ended, they are unknown.
            if outcome.status > Status::Fail {
                if seen.completed.is_empty() {
                    return (expected, None);
                }
                keys.extend(seen.completed.iter().cloned());
            }
        }
        (expected, (!keys.is_empty()).then(|| keys.into()))
    }
}
