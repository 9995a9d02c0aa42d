//! Operands for the calls that race: they keep changing the object, so that a lost update shows.

use super::*;

pub struct Race {
    op: Op,
    scalar: ScalarTy,
    objects: u64,
    /// Whether an operand may depend on what the call before returned.
    chases: bool,
    parity: usize,
    /// The rows that share a region.
    rows: u64,
    /// The calls that they make together.
    calls: u64,
}

impl Race {
    pub fn new(script: &Script, parity: usize) -> Self {
        let rows = (script.crowd.rows() / script.crowd.regions) as u64;
        let (op, scalar, objects) = (script.case.op, script.scalar, script.shared_objects());
        Self {
            op,
            scalar,
            chases: script.case.uniform.is_none(),
            objects,
            parity,
            rows,
            calls: rows * script.len as u64,
        }
    }

    /// A shared object's first value.
    pub fn start(&self, random: u64) -> u64 {
        let scalar = self.scalar;
        let start = match self.op {
            Op::Or | Op::OrAnd | Op::TestAndSet => 0,
            Op::And => u64::MAX,
            Op::Add | Op::Sub if scalar.is_float() => 0,
            Op::Min | Op::Max if scalar.is_float() => scalar.nearest(1.0),
            // Most of the calls come after the value has crossed zero, or the middle of the unsigned range.
            Op::Min | Op::Max => border(scalar).wrapping_sub(self.toward(self.reach() / 64)),
            Op::Inc => u64::from(u32::MAX) - random % 8,
            Op::Dec => (1 << 32) + random % 8,
            _ => finite(scalar, random),
        };
        start & scalar.mask()
    }

    /// The call that `row` makes at its `turn`, after `previous`.
    pub fn step(&self, row: usize, turn: usize, previous: Step, random: u64) -> Step {
        let (scalar, is_odd) = (self.scalar, turn % 2 == 1);
        let (bit, value) = (1 << (random % u64::from(scalar.bits())), finite(scalar, random));
        let mut object = (random >> 32) % self.objects;
        let mut step = match self.op {
            Op::Load | Op::Store => Step::new(if random >> 40 & 1 == 1 { SECOND } else { 0 }, value),
            Op::Strong | Op::Weak => {
                let flipped = if random >> 61 == 0 { bit } else { 0 };
                // The second object takes two values only, so the expected one keeps coming back.
                object = row as u64 % self.objects;
                let value = if object == 0 { value } else { (value & 1) * scalar.mask() };
                Step { value: flipped, ..Step::new(RETRY, value) }
            }
            Op::Add | Op::Sub if scalar.is_float() && is_odd => {
                Step::new(0, previous.operand ^ scalar.sign())
            }
            Op::Add | Op::Sub if scalar.is_float() => Step::new(0, self.exact_term(row as u64, random)),
            Op::Min | Op::Max if !self.chases => Step::new(0, value),
            // The first call only learns the value; each later one tries to beat the last that it saw.
            Op::Min | Op::Max if turn == 0 => Step::new(0, self.start(0)),
            Op::Min | Op::Max => Step::new(CHASE, self.toward(self.stride(random))),
            Op::Or => Step::new(0, bit),
            Op::And => Step::new(0, !bit),
            Op::OrAnd if is_odd => Step::new(SECOND, !previous.operand),
            Op::OrAnd => Step::new(0, random & random.rotate_left(21) & random.rotate_left(43) | bit),
            Op::Xor2 if is_odd => previous,
            Op::TestAndSet => {
                object = if is_odd { 1 + object % (self.objects - 1) } else { 0 };
                Step::new(if is_odd { 0 } else { LOCK }, 0)
            }
            _ => Step::new(0, value),
        };
        step.element = 2 * object as u32 + self.parity as u32;
        step.flags |= SHARED;
        step
    }

    /// A whole number so small that every row may add one before any takes it back, and all sums are exact.
    fn exact_term(&self, row: u64, random: u64) -> u64 {
        let exact = self.scalar.exact_max() as u64;
        let size = if row % self.rows < exact { 1 + (random >> 1) % (exact / self.rows).max(1) } else { 0 };
        self.scalar.nearest(size as f64) | ((random & 1) * self.scalar.sign())
    }

    /// How far the bits of a minimum or maximum may move in all: a float stays normal.
    fn reach(&self) -> u64 {
        self.scalar.sign() / 4
    }

    /// One call's share of that. A narrow type has less than one to give to each.
    fn stride(&self, random: u64) -> u64 {
        match self.reach() / self.calls {
            0 => (random % (2 * self.calls) < self.reach()).into(),
            share => 1 + random % share,
        }
    }

    fn toward(&self, distance: u64) -> u64 {
        if self.op == Op::Min { distance.wrapping_neg() } else { distance }
    }
}
