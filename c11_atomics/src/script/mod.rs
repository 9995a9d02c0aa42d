//! The calls that each thread makes, as data that the kernel and the host threads both follow.
//!
//! Most calls race on shared objects. The rest are errands: short runs of edge cases on an object that only
//! one thread touches. Every other element of memory is a neighbour that nothing may change.

mod errands;
mod races;

use crate::{
    case::{Case, Team, Uniform},
    op::Op,
};
use bytemuck::{Pod, Zeroable};
use harness::{base::Rng, types::ScalarTy};

/// The elements of one region. Groups have a region each unless they share their objects.
pub const ELEMENTS: usize = 512;
pub const MOST_REGIONS: usize = 8;
/// Two objects and their neighbours. The kernel moves each sub-group's shared calls along by this.
pub const SUB_GROUP_ELEMENTS: usize = 4;

/// The second function of [`Op::pair`].
pub const SECOND: u32 = 1;
pub const SHARED: u32 = 2;
/// The operand is added to what the thread's last call returned.
pub const CHASE: u32 = 4;
/// The expected value is what the thread's last call returned, with these bits flipped.
pub const RETRY: u32 = 8;
/// Whoever finds the flag clear counts itself in the next element, and clears the flag again.
pub const LOCK: u32 = 16;
pub const IDLE: u32 = 32;
pub const DONE: u32 = 64;
pub const SWAPPED: u32 = 128;

/// One call, as `step_t` in `header.cl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Step {
    pub operand: u64,
    /// Before the call what a compare-exchange expects; after it, what was returned.
    pub value: u64,
    pub element: u32,
    pub flags: u32,
}

impl Step {
    fn new(flags: u32, operand: u64) -> Self {
        Self { operand, flags, ..Self::default() }
    }

    pub fn has(self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub fn op(self, tested: Op) -> Op {
        tested.pair()[usize::from(self.has(SECOND))]
    }

    /// The operand and the expected value, for a thread whose last call returned `last`.
    pub fn arguments(self, scalar: ScalarTy, last: u64) -> (u64, u64) {
        let last_if = |flag| if self.has(flag) { last } else { 0 };
        (
            self.operand.wrapping_add(last_if(CHASE)) & scalar.mask(),
            (self.value ^ last_if(RETRY)) & scalar.mask(),
        )
    }
}

/// The threads of a launch. Each has a row of the script: work-items first, then the host's.
#[derive(Clone, Copy, Debug)]
pub struct Crowd {
    pub groups: usize,
    pub group_size: usize,
    pub host_rows: usize,
    pub regions: usize,
}

impl Crowd {
    pub fn items(self) -> usize {
        self.groups * self.group_size
    }

    pub fn rows(self) -> usize {
        self.items() + self.host_rows
    }

    /// The elements of all regions.
    pub fn random_memory(self, scalar: ScalarTy, rng: &mut Rng) -> Vec<u64> {
        rng.vec::<u64>(self.regions * ELEMENTS).into_iter().map(|bits| bits & scalar.mask()).collect()
    }

    pub fn region(self, row: usize) -> usize {
        if self.regions > 1 && row < self.items() { row / self.group_size } else { 0 }
    }
}

pub struct Script {
    pub case: Case,
    pub scalar: ScalarTy,
    pub crowd: Crowd,
    /// The steps of a row.
    pub len: usize,
    pub steps: Vec<Step>,
    /// Every region's elements before the launch.
    pub memory: Vec<u64>,
}

impl Script {
    /// A script in which a thread makes `calls` calls, or more where its errands need them.
    pub fn new(case: Case, scalar: ScalarTy, crowd: Crowd, calls: usize, rng: &mut Rng) -> Self {
        let mut memory = crowd.random_memory(scalar, rng);
        let has_races = case.has_races();
        // Objects are at the odd or the even elements, so that some are aligned to no more than their size.
        let parity = rng.below(2);
        let first_errand = if has_races { ELEMENTS / 2 } else { 0 } + parity;
        let errands = if case.uniform.is_some() { Vec::new() } else { errands::list(case, scalar, rng) };
        assert!(first_errand + 2 * errands.len() <= ELEMENTS + 1, "the errands fit in a region");

        let mut own = Vec::new();
        for region in 0..crowd.regions {
            let rows = Vec::from_iter((0..crowd.rows()).filter(|&row| crowd.region(row) == region));
            let start = rng.below(rows.len());
            for (index, errand) in errands.iter().enumerate() {
                let row = rows[(start + index * rows.len() / errands.len()) % rows.len()];
                let element = first_errand + 2 * index;
                memory[region * ELEMENTS + element] = errand.start;
                own.extend(errand.steps.iter().map(|&step| (row, Step { element: element as u32, ..step })));
            }
        }
        own.sort_by_key(|&(row, _)| row);
        let longest = own.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap_or(0);
        let len = if has_races {
            calls.max(longest + usize::from(crowd.rows() < 2 * errands.len()))
        } else {
            longest
        };

        let mut script =
            Self { case, scalar, crowd, len, steps: Vec::with_capacity(crowd.rows() * len), memory };
        let race = races::Race::new(&script, parity);
        if has_races {
            for (index, element) in script.memory.iter_mut().enumerate() {
                if index % ELEMENTS < ELEMENTS / 2 && index % 2 == parity {
                    *element = race.start(*element);
                }
            }
        }
        let mut own = own.into_iter().peekable();
        for row in 0..crowd.rows() {
            script.steps.extend(std::iter::from_fn(|| own.next_if(|step| step.0 == row)).map(|step| step.1));
            let mut previous = Step::default();
            for turn in 0..(row + 1) * len - script.steps.len() {
                previous =
                    if has_races { race.step(row, turn, previous, rng.u64()) } else { Step::new(IDLE, 0) };
                script.steps.push(previous);
            }
        }
        if case.uniform.is_some() {
            script.make_uniform(rng);
        }
        script
    }

    /// Idles some rows, so that calls are merged under a mask, and gives all rows one operand if they share it.
    fn make_uniform(&mut self, rng: &mut Rng) {
        if let Some(literal) = self.case.literal() {
            self.steps.iter_mut().for_each(|step| step.operand = literal);
        }
        let (first, rest) = self.steps.split_at_mut(self.len);
        for row in rest.chunks_mut(self.len) {
            if self.case.uniform == Some(Uniform::Operand) {
                row.copy_from_slice(first);
            }
            if rng.chance(0.25) {
                row.iter_mut().for_each(|step| step.flags |= IDLE);
            }
        }
    }

    /// How many objects a team races on. Bits and flags can be set only once, so they need many.
    fn shared_objects(&self) -> u64 {
        match (self.case.op, self.case.team()) {
            _ if self.case.uniform.is_some() => 1,
            (Op::Or | Op::And | Op::TestAndSet, Team::SubGroup) => SUB_GROUP_ELEMENTS as u64 / 2,
            (Op::Or | Op::And | Op::TestAndSet, _) => 64,
            (Op::Strong | Op::Weak, _) => 2,
            _ => 1,
        }
    }
}

/// Where a comparison of the wrong signedness shows: at zero, or in the middle of the unsigned range.
pub fn border(scalar: ScalarTy) -> u64 {
    if scalar.less(scalar.sign(), 0) { 0 } else { scalar.sign() }
}

/// Random bits as a value. A float is finite, so that copying it cannot change it.
pub fn finite(scalar: ScalarTy, random: u64) -> u64 {
    random & scalar.mask() & !if scalar.is_float() { scalar.sign() >> 1 } else { 0 }
}
