//! The features that a baseline records of a device. A lost feature is one that is recorded and is gone.

use super::sheet::Line;
use crate::{base::CaseName, device::Features};
use std::collections::BTreeSet;

/// What an area's line says if the device claims none of its features, or lacks none.
pub(super) const NOTHING: &str = "nothing";

/// Starts the feature of an `#unclaimed:` line that gives a revision of the first release.
pub(super) const REVISION: &str = "as of revision ";

/// The first release recorded the features that a device lacks, and meant that it has all others. These are
/// the others, as `AREA REVISION FEATURE`. The file is closed: later features are recorded as claims.
const FIRST_RELEASE: &str = include_str!("first_release.txt");

/// An area's features up to a revision of the first release. An area of another project has none.
pub(super) fn of_first_release(area: &str, revision: &str) -> BTreeSet<String> {
    let feature = |line: &str| {
        let (since, feature) = line.strip_prefix(area)?.strip_prefix(' ')?.split_once(' ')?;
        (since <= revision).then(|| feature.to_owned())
    };
    FIRST_RELEASE.lines().filter_map(feature).collect()
}

/// One area's record.
#[derive(Clone, Debug, Default)]
pub(super) struct Claims {
    claimed: BTreeSet<String>,
    /// From `#unclaimed:` lines.
    unclaimed: BTreeSet<String>,
    /// Whether everything outside `unclaimed` counts as claimed, for want of a list of the area's features.
    is_open: bool,
}

impl Claims {
    /// The area that a line speaks for, if it is about features.
    pub fn area_of(line: &Line) -> Option<&str> {
        match line {
            Line::Claimed { area, .. } => Some(area),
            Line::Unclaimed { witness, .. } => Some(CaseName::parse(witness).area),
            _ => None,
        }
    }

    /// From an area's features, each with whether its line is a claim.
    pub fn new<'a>(area: &str, lines: impl Iterator<Item = (&'a str, bool)>) -> Self {
        let (mut claims, mut revision) = (Self::default(), None);
        for (feature, is_claim) in lines {
            if is_claim {
                claims.claimed.extend((feature != NOTHING).then(|| feature.into()));
            } else {
                let given = feature.strip_prefix(REVISION);
                revision = revision.max(given.or(Some("1")));
                claims.unclaimed.insert(if given.is_some() { NOTHING } else { feature }.into());
            }
        }
        if let Some(implied) = revision.map(|revision| of_first_release(area, revision)) {
            claims.is_open = implied.is_empty();
            claims.claimed.extend(implied);
        }
        claims
    }

    pub fn has(&self, feature: &str) -> bool {
        (self.is_open || self.claimed.contains(feature)) && !self.unclaimed.contains(feature)
    }

    /// The claimed features, if they can be listed.
    pub fn list(&self) -> Option<BTreeSet<String>> {
        (!self.is_open).then(|| &self.claimed - &self.unclaimed)
    }

    /// What a device claims beyond this record.
    pub fn gained<'a>(&self, features: &'a Features) -> Vec<&'a str> {
        features
            .iter()
            .filter(|&(name, &claimed)| claimed && !self.has(name))
            .map(|(name, _)| &**name)
            .collect()
    }
}
