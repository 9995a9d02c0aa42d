//! The geometry of one launch: who runs which instance, where its locations are, and how hard memory is stressed.

use super::{
    case::{Across, Case, Place},
    program::LOCATIONS,
};
use bytemuck::{Pod, Zeroable};
use harness::{base::sys, device::Caps, prelude::*};

/// One round in this many runs the control, which thus meets the same conditions as the tested program.
pub const CONTROL_EVERY: usize = 4;
pub const SCRATCH_ROWS: usize = 16;
/// The polls in one round of a rendezvous's loop: enough to stay below `MOST_LOOP_ROUNDS`.
pub const POLLS_PER_ROUND: usize = 128;
/// An instance's cells are its locations, and then the counter of its rendezvous.
pub const COUNTER: usize = LOCATIONS.len();
const CELLS: usize = COUNTER + 1;
/// Cells in a cache line.
const LINE: usize = 16;

/// As `frame.cl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Layout {
    pub sets: u32,
    /// Teams in a set. A thread's work-items are neighbours, so two threads do not share a SIMD unit.
    pub width: u32,
    pub rounds: u32,
    groups_per_set: u32,
    /// The first thread that the device runs.
    first_thread: u32,
    pub threads: u32,
    instance_step: u32,
    location_step: u32,
    pub cells_per_set: u32,
    /// The polls that a thread may spend on its rendezvous: this many, and `allowance` more each round.
    patience: u32,
    allowance: u32,
    pub seed: u32,
    /// The most stray accesses between a rendezvous and the program. They also shift the threads in time.
    stress: u32,
    pub scratch_pitch: u32,
}

pub fn is_cpu(caps: &Caps) -> bool {
    caps.kind & CL_DEVICE_TYPE_CPU != 0
}

fn cores(caps: &Caps) -> usize {
    caps.compute_units.min(sys::cores())
}

/// False where waiting for the other threads is likely wasted: a CPU gives a whole group one core.
pub fn expects_overlap(case: Case, threads: usize, caps: &Caps) -> bool {
    !is_cpu(caps) || (case.across != Across::Items && threads <= cores(caps))
}

impl Layout {
    pub fn draw(case: Case, threads: usize, caps: &Caps, max_group: usize, rng: &mut Rng) -> (Self, Range) {
        let host = case.host_thread(threads);
        let in_one_group = case.across == Across::Items;
        let (groups_per_set, threads_per_group) =
            if in_one_group { (1, threads) } else { (threads - usize::from(host.is_some()), 1) };
        let (sets, width, rounds) = match (is_cpu(caps), case.across) {
            (true, Across::Items) => (1, 64, CONTROL_EVERY),
            _ if !expects_overlap(case, threads, caps) => (1, 1, 256),
            (true, _) => (1, 1, 2048),
            (false, Across::HostFirst | Across::HostLast) => (1, 1, 1024),
            (false, _) => ((caps.compute_units / groups_per_set).clamp(1, 16), 64, 16),
        };
        let mut width = width.min(max_group / threads_per_group);
        if case.memory == Place::Local {
            width = width.min(caps.local_mem_size / 2 / (rounds * CELLS * case.ty.size())).max(1);
        }
        let instances = width * rounds;
        let spacings = [(CELLS, 1), (1, instances), (CELLS * LINE, LINE), (LINE, instances * LINE)];
        let (instance_step, location_step) =
            rng.pick(&spacings[..if case.memory == Place::Local { 2 } else { 4 }]);
        // A poll takes under a nanosecond on a CPU, and hundreds elsewhere.
        let (patience, allowance) = match (expects_overlap(case, threads, caps), is_cpu(caps)) {
            (false, _) => (256, 16),
            (true, true) => (1 << 21, 1 << 10),
            (true, false) => (1 << 12, 32),
        };
        let spare =
            if is_cpu(caps) { cores(caps).saturating_sub(threads).min(2) } else { rng.pick(&[0, 8, 32]) };
        let range = Range::groups(sets * groups_per_set + spare, width * threads_per_group);
        let layout = Self {
            sets: sets as u32,
            width: width as u32,
            rounds: rounds as u32,
            groups_per_set: groups_per_set as u32,
            first_thread: u32::from(host == Some(0)),
            threads: threads as u32,
            instance_step: instance_step as u32,
            location_step: location_step as u32,
            cells_per_set: (instances * instance_step).max(CELLS * location_step) as u32,
            patience,
            allowance,
            seed: rng.u32(),
            stress: rng.pick(&[0, 1, 3, 8]),
            scratch_pitch: range.len().next_multiple_of(LINE) as u32,
        };
        (layout, range)
    }

    pub fn instances(&self) -> usize {
        (self.sets * self.rounds * self.width) as usize
    }

    pub fn cells(&self) -> usize {
        (self.sets * self.cells_per_set) as usize
    }

    /// The index of one of an instance's cells.
    pub fn cell(&self, instance: usize, location: usize) -> usize {
        let per_set = (self.rounds * self.width) as usize;
        instance / per_set * self.cells_per_set as usize
            + instance % per_set * self.instance_step as usize
            + location * self.location_step as usize
    }

    pub fn is_control(&self, instance: usize) -> bool {
        (instance / self.width as usize % self.rounds as usize).is_multiple_of(CONTROL_EVERY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::litmus::shapes::SHAPES;
    use harness::{kits::atomic::MOST_LOOP_ROUNDS, suite::Params};

    #[test]
    fn instances_share_no_cell_and_fit_a_small_device() {
        let mut rng = Rng::for_case(0, "layout");
        let cases =
            Case::product().filter(|case| case.order == Some(Order::SeqCst) && case.is_listed(&SHAPES[0]));
        for (case, kind) in cases.flat_map(|case| [(case, CL_DEVICE_TYPE_CPU), (case, CL_DEVICE_TYPE_GPU)]) {
            let caps = Caps { kind, compute_units: 4, local_mem_size: 1024, ..Caps::default() };
            let (layout, range) = Layout::draw(case, rng.range(2..=4), &caps, 32, &mut rng);
            assert!((1..=32).contains(&range.group_size()[0]), "{case:?}");
            assert!(case.memory != Place::Local || layout.cells_per_set * 4 <= 1024, "{case:?}");
            let polls = (layout.patience + layout.rounds * layout.allowance) / POLLS_PER_ROUND as u32;
            assert!(polls + layout.rounds * (layout.stress + 3) <= MOST_LOOP_ROUNDS, "{layout:?}");
            let mut taken = vec![false; layout.cells()];
            for index in 0..layout.instances() * CELLS {
                assert!(!std::mem::replace(&mut taken[layout.cell(index / CELLS, index % CELLS)], true));
            }
        }
    }
}
