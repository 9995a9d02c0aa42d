//! The conditions of one launch, and how they are tuned: weak outcomes need some that differ by device.

use super::{
    case::{Case, Place},
    layout::SCRATCH_ROWS,
};
use harness::prelude::*;
use std::fmt;

/// The launches under random conditions, and those that follow under the best of them.
const TRIALS: usize = 8;
const TUNED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stress {
    /// Whether an instance's locations are further apart than the instances themselves.
    pub parts_locations: bool,
    /// Whether each location has a cache line to itself.
    pub takes_lines: bool,
    /// Whether a work-item's partners are shuffled, or have its own local id.
    pub shuffles_items: bool,
    /// The most stray accesses between a rendezvous and the program. They also shift the threads in time.
    pub strays: u32,
    /// The rows of scratch memory that all stray accesses go to.
    pub rows: u32,
    /// On a GPU, the groups that only make traffic, per four compute units.
    pub traffic_groups: usize,
    /// Their accesses per work-item and round.
    pub traffic: u32,
}

impl Stress {
    pub fn draw(case: Case, rng: &mut Rng) -> Self {
        Self {
            parts_locations: rng.chance(0.5),
            takes_lines: case.memory != Place::Local && rng.chance(0.5),
            shuffles_items: rng.chance(0.5),
            strays: rng.pick(&[0, 1, 3, 8]),
            rows: rng.pick(&[1, 2, SCRATCH_ROWS as u32]),
            traffic_groups: rng.pick(&[0, 1, 4]),
            traffic: rng.pick(&[4, 16]),
        }
    }
}

/// How often a control had a weak outcome.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    pub weak: u64,
    pub instances: u64,
}

impl Rate {
    fn share(self) -> f64 {
        self.weak as f64 / self.instances.max(1) as f64
    }

    fn of(launches: &[(Stress, Self)]) -> Self {
        let sum = |part: fn(&Self) -> u64| launches.iter().map(|(_, rate)| part(rate)).sum();
        Self { weak: sum(|rate| rate.weak), instances: sum(|rate| rate.instances) }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.weak, self.instances)
    }
}

/// The launches of a case so far.
#[derive(Default)]
pub struct Tuner(Vec<(Stress, Rate)>);

impl Tuner {
    pub fn record(&mut self, stress: Stress, rate: Rate) {
        self.0.push((stress, rate));
    }

    /// Once the trials are over, that with the most weak outcomes, if any had one.
    pub fn best(&self) -> Option<Stress> {
        let live = self.0.get(..TRIALS)?.iter().filter(|(_, rate)| rate.weak > 0);
        live.max_by(|a, b| a.1.share().total_cmp(&b.1.share())).map(|trial| trial.0)
    }

    pub fn is_done(&self) -> bool {
        self.0.len() >= TRIALS + self.best().map_or(0, |_| TUNED)
    }

    /// The rates before and after tuning, if there was any.
    pub fn gain(&self) -> Option<[Rate; 2]> {
        self.best().map(|_| [&self.0[..TRIALS], &self.0[TRIALS..]].map(Rate::of))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::litmus::legacy::CASE;

    #[test]
    fn the_trial_with_the_most_weak_outcomes_is_repeated_and_a_dead_control_tunes_nothing() {
        let mut rng = Rng::for_case(0, "stress");
        let (mut live, mut dead) = (Tuner::default(), Tuner::default());
        let trials = [0, 3, 0, 9, 1, 0, 0, 2].map(|weak| (Stress::draw(CASE, &mut rng), weak));
        for (stress, weak) in trials {
            assert!(live.best().is_none() && !dead.is_done());
            live.record(stress, Rate { weak, instances: 10 });
            dead.record(stress, Rate { weak: 0, instances: 10 });
        }
        assert!(dead.is_done() && dead.best().is_none() && dead.gain().is_none());
        while !live.is_done() {
            assert_eq!(live.best(), Some(trials[3].0));
            live.record(trials[3].0, Rate { weak: 8, instances: 10 });
        }
        assert_eq!(live.gain().unwrap().map(|rate| rate.to_string()), ["15 of 80", "32 of 40"]);
    }
}
