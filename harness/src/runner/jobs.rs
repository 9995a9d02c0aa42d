//! How many workers a run gets.

use super::Options;
use crate::base::sys;

impl Options {
    /// The most workers.
    pub fn jobs(&self) -> usize {
        // The traces of several workers would mix.
        let usual = if self.settings.trace { 1 } else { sys::cores().min(16) };
        if self.in_process { 1 } else { self.jobs.map_or(usual, usize::from) }
    }

    /// The workers for `cost` estimated milliseconds of work. Past four, each must have two seconds' worth:
    /// a driver may take that long to start, and longer when many start at once.
    pub fn jobs_for(&self, cost: u64) -> usize {
        let worthwhile = (cost.div_ceil(2000) as usize).max(4);
        if self.jobs.is_some() { self.jobs() } else { self.jobs().min(worthwhile) }
    }
}
