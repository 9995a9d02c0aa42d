//! What the head of a run says of its baseline.

use super::Baseline;
use crate::results::{Conditions, report::text::counted};

/// The most gained features that a notice names.
const FEATURES_NAMED: usize = 5;

impl Baseline {
    /// Where the baseline is behind the device, or would let a change pass.
    pub fn notices(&self, conditions: &Conditions) -> Vec<String> {
        let (mut notices, mut unrecorded) = (Vec::new(), Vec::new());
        for (area, features) in conditions.features.iter().filter(|_| self.is_given()) {
            match self.claims.get(area).map(|claims| claims.gained(features)).as_deref() {
                None => unrecorded.push(&**area),
                Some([]) => {}
                Some(gained) => {
                    let (named, rest) = gained.split_at(gained.len().min(FEATURES_NAMED));
                    let more =
                        if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
                    let named = named.join(", ");
                    notices
                        .push(format!("Gained in {area}: {named}{more}; update the baseline to record that"));
                }
            }
        }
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
        notices
    }
}
