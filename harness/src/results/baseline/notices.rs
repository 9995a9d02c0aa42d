//! What the head of a run, and an update, say of a baseline.

use super::{Baseline, Catalog};
use crate::{
    device::DeviceId,
    results::{Conditions, report::text::counted},
};

/// The most gained features that a notice names.
const FEATURES_NAMED: usize = 5;
/// The most lines without effect that the head of a run names.
const LINES_NAMED: usize = 10;

impl Baseline {
    /// Compares the baseline with the driver and with all cases of the program, for the sake of the notices.
    pub fn review(&mut self, device: &DeviceId, catalog: impl FnOnce() -> Catalog) {
        self.other_drivers = self.owners.iter().filter_map(|owner| owner.difference(device)).collect();
        self.other_drivers.dedup();
        if self.is_given() || !self.skips.items().is_empty() || !self.flakes.items().is_empty() {
            let catalog = catalog();
            self.rules.find_unmatched(&self.paths, &catalog, &mut self.doubts);
            self.claims.find_unmatched(&self.paths, &catalog, &mut self.doubts);
            self.skips.find_unmatched(&catalog, &mut self.doubts);
            self.flakes.find_unmatched(&catalog, &mut self.doubts);
        }
    }

    /// Names up to `most` lines that have no effect. Those that match no case are known after [`Self::review`].
    pub fn idle_lines(&self, conditions: &Conditions, most: usize) -> Vec<String> {
        let mut doubts = self.doubts.clone();
        self.claims.find_unknown(&self.paths, conditions, &mut doubts);
        doubts.lines(most)
    }

    /// A line for each area in which the device claims more than is recorded, with up to `most` of the features.
    pub fn gained(&self, conditions: &Conditions, most: usize) -> Vec<String> {
        let in_area = |(area, features): (&String, _)| {
            let gained = self.claims.of(area)?.gained(features);
            let (named, rest) = gained.split_at(gained.len().min(most));
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            (!gained.is_empty()).then(|| format!("Gained in {area}: {}{more}", named.join(", ")))
        };
        conditions.features.iter().filter_map(in_area).collect()
    }

    /// Where the baseline is behind the device or the tests, or would let a change pass.
    pub fn notices(&self, conditions: &Conditions) -> Vec<String> {
        let mut notices = self.other_drivers.clone();
        let gained = self.gained(conditions, FEATURES_NAMED).into_iter();
        notices.extend(gained.map(|line| line + "; update the baseline to record that"));
        let areas = conditions.features.keys().map(String::as_str);
        let unrecorded =
            Vec::from_iter(areas.filter(|area| self.is_given() && self.claims.of(area).is_none()));
        notices.extend((!unrecorded.is_empty()).then(|| {
            let areas = unrecorded.join(", ");
            format!("The baseline records no features of {areas}; update it, or a lost one goes unnoticed")
        }));
        let broad = self.flakes.items().iter().filter(|flake| flake.known.is_none());
        notices.extend(broad.clone().next().map(|first| {
            let (lines, path) = (counted(broad.count(), "flake pattern"), first.path.display());
            format!(
                "Every finding is excused by {lines}, such as {path}:{}; an update records the known ones",
                first.number
            )
        }));
        notices.extend(self.idle_lines(conditions, LINES_NAMED));
        notices
    }
}
