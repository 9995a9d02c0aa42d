//! Counts the outcomes of one program, and judges them by the model.

use super::{
    model,
    program::{LOCATIONS, Outcome, Program, UNREAD},
};
use anyhow::{Result, ensure};
use harness::base::Bar;
use std::collections::{BTreeMap, BTreeSet};

/// Stands for a value whose bytes differ, which no program stores.
const TORN: u8 = 0xff;

/// The byte that a cell holds throughout.
pub fn decode(cell: &[u8]) -> u8 {
    if cell.iter().all(|&byte| byte == cell[0]) { cell[0] } else { TORN }
}

pub struct Tally {
    pub program: Program,
    allowed: BTreeSet<Outcome>,
    counts: BTreeMap<Outcome, u64>,
    /// Instances in which every thread saw all the others arrive.
    pub met: u64,
}

impl Tally {
    pub fn new(program: Program) -> Self {
        let allowed = model::allowed(&program).expect("listed programs have no data race");
        Self { program, allowed, counts: BTreeMap::new(), met: 0 }
    }

    pub fn add(&mut self, outcome: Outcome, met: bool) {
        *self.counts.entry(outcome).or_default() += 1;
        self.met += u64::from(met);
    }

    pub fn total(&self) -> u64 {
        self.counts.values().sum()
    }

    fn outside(&self, outcomes: &BTreeSet<Outcome>) -> u64 {
        self.counts.iter().filter(|(outcome, _)| !outcomes.contains(outcome)).map(|(_, count)| count).sum()
    }

    /// Instances with an outcome that `other`'s program must not have.
    pub fn forbidden_to(&self, other: &Self) -> u64 {
        self.outside(&other.allowed)
    }

    /// Instances with an outcome that running the threads one after another cannot give.
    pub fn interleaved(&self) -> u64 {
        self.outside(&model::serial(&self.program))
    }

    /// Every outcome that was seen or is allowed, and those that only `other` allows. Both give an outcome one label.
    pub fn bars(&self, other: &Self) -> Vec<Bar> {
        let possible = &self.allowed | &other.allowed;
        let bar = |outcome: &Outcome| Bar {
            label: label(outcome, &possible),
            count: self.counts.get(outcome).copied().unwrap_or(0),
            forbidden: !self.allowed.contains(outcome),
        };
        BTreeSet::from_iter(possible.iter().chain(self.counts.keys())).into_iter().map(bar).collect()
    }

    pub fn verdict(&self, what: &str) -> Result<()> {
        let forbidden = self.bars(self).into_iter().filter(|bar| bar.forbidden);
        let list = Vec::from_iter(forbidden.take(4).map(|bar| format!("{} in {}", bar.label, bar.count)));
        ensure!(
            list.is_empty(),
            "{what} had a forbidden outcome: {} of {} instances",
            list.join(", "),
            self.total()
        );
        Ok(())
    }
}

/// The registers that were read, and the locations whose last value is not the same in all that is `possible`.
fn label(outcome: &Outcome, possible: &BTreeSet<Outcome>) -> String {
    let registers = outcome.registers.iter().enumerate().filter(|&(_, &value)| value != UNREAD);
    let memory = outcome
        .memory
        .iter()
        .enumerate()
        .filter(|&(location, &value)| possible.iter().any(|other| other.memory[location] != value));
    let named = registers
        .map(|(register, value)| (format!("r{register}"), value))
        .chain(memory.map(|(location, value)| (LOCATIONS[location].into(), value)));
    let show =
        |(name, &value)| if value == TORN { format!("{name}=torn") } else { format!("{name}={value}") };
    let label = Vec::from_iter(named.map(show)).join(" ");
    if label.is_empty() { "nothing read".into() } else { label }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::litmus::program::Op;
    use harness::prelude::Order;

    fn store_buffering(registers: &[[u8; 2]], memory: [u8; 3]) -> Tally {
        let mut tally =
            Tally::new(vec![vec![Op::store(0, 1), Op::load(0, 1)], vec![Op::store(1, 1), Op::load(1, 0)]]);
        for &[first, second] in registers {
            tally.add(Outcome { registers: [first, second, UNREAD, UNREAD], memory }, true);
        }
        tally
    }

    #[test]
    fn one_forbidden_instance_fails() {
        let sound = store_buffering(&[[0, 1], [1, 0], [1, 1]], [1, 1, 0]);
        assert!(sound.verdict("it").is_ok());
        assert_eq!(sound.interleaved(), 1);
        let error = store_buffering(&[[0, 1], [0, 0]], [1, 1, 0]).verdict("it").unwrap_err();
        assert_eq!(error.to_string(), "it had a forbidden outcome: r0=0 r1=0 in 1 of 2 instances");
    }

    #[test]
    fn the_histogram_names_the_weak_outcome_that_was_never_seen() {
        let tested = store_buffering(&[[0, 1]], [1, 1, 0]);
        let relaxed = |ops: &Vec<Op>| Vec::from_iter(ops.iter().map(|op| op.with(Order::Relaxed)));
        let mut bars = tested.bars(&Tally::new(tested.program.iter().map(relaxed).collect()));
        bars.retain(|bar| bar.forbidden);
        assert_eq!(bars, [Bar { label: "r0=0 r1=0".into(), count: 0, forbidden: true }]);
    }

    #[test]
    fn a_control_that_ends_otherwise_has_the_labels_of_the_program() {
        let [tested, control] =
            [[1, 2], [2, 1]].map(|values| Tally::new(vec![values.map(|it| Op::store(0, it)).into()]));
        let marked = |bars: Vec<Bar>| Vec::from_iter(bars.into_iter().map(|bar| (bar.label, bar.forbidden)));
        assert_eq!(marked(tested.bars(&control)), [("x=1".into(), true), ("x=2".into(), false)]);
        assert_eq!(marked(control.bars(&tested)), [("x=1".into(), false), ("x=2".into(), true)]);
    }

    #[test]
    fn so_do_a_lost_store_a_missing_load_and_a_torn_value() {
        let fault =
            |registers, memory| store_buffering(&[registers], memory).verdict("it").unwrap_err().to_string();
        assert!(fault([0, 1], [1, 0, 0]).contains("y=0"));
        assert!(fault([UNREAD, 1], [1, 1, 0]).contains(": r1=1 in"));
        assert!(fault([decode(&[1, 1, 0, 0]), 1], [1, 1, 0]).contains("r0=torn"));
    }
}
