//! The geometry of one launch: who runs which instance, and where its locations are.

use super::{
    case::{Across, Case, Dialect, Place},
    program::LOCATIONS,
    stress::Stress,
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
/// This bounds a launch's memory on the largest devices.
const MOST_SETS: usize = 256;
/// The most instances that a set plays side by side.
const WIDTH: usize = 64;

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
    /// These two are the [`Stress`]'s.
    strays: u32,
    rows: u32,
    /// The accesses of a work-item that only makes traffic.
    traffic: u32,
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

/// What all launches of a case have in common.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub case: Case,
    pub dialect: Dialect,
    pub threads: usize,
    pub caps: &'a Caps,
    pub max_group: usize,
}

/// What the kernel is given.
pub struct Launch {
    pub layout: Layout,
    pub range: Range,
    /// As `frame.cl` explains it.
    pub places: Vec<u32>,
}

impl Stage<'_> {
    pub fn launch(self, stress: Stress, rng: &mut Rng) -> Launch {
        let Self { case, dialect, threads, caps, max_group } = self;
        let host = case.host_thread(threads);
        let in_one_group = case.across == Across::Items;
        let (groups_per_set, threads_per_group) =
            if in_one_group { (1, threads) } else { (threads - usize::from(host.is_some()), 1) };
        let (sets, width, rounds) = match (is_cpu(caps), case.across) {
            (true, Across::Items) => (1, WIDTH, CONTROL_EVERY),
            _ if !expects_overlap(case, threads, caps) => (1, 1, 256),
            (true, _) => (1, 1, 2048),
            (false, Across::HostFirst | Across::HostLast) => (1, 1, 1024),
            // Every compute unit gets a group that plays, and at most one more that makes traffic.
            (false, _) => {
                // The rounds, summed over all sets, whose cells fill half of the largest buffer.
                let room =
                    (caps.max_alloc_size / 2 / (WIDTH * CELLS * LINE * case.ty.size()) as u64) as usize;
                let sets =
                    (caps.compute_units / groups_per_set).min(room / CONTROL_EVERY).clamp(1, MOST_SETS);
                // A small device makes up for its few sets with more rounds.
                (sets, WIDTH, (MOST_SETS.min(room) / sets).clamp(1, 16).next_multiple_of(CONTROL_EVERY))
            }
        };
        let mut width = width.min(max_group / threads_per_group);
        if case.memory == Place::Local {
            width = width.min(caps.local_mem_size / 2 / (rounds * CELLS * case.ty.size())).max(1);
        }
        let instances = width * rounds;
        let steps = if stress.parts_locations { [1, instances] } else { [CELLS, 1] };
        let [instance_step, location_step] =
            steps.map(|step| if stress.takes_lines { step * LINE } else { step });
        // A poll takes under a nanosecond on a CPU, unless it is a read-modify-write, and hundreds elsewhere.
        let (patience, allowance) = match (expects_overlap(case, threads, caps), is_cpu(caps)) {
            (false, _) => (256, 16),
            (true, true) if dialect == Dialect::Legacy => (1 << 17, 1 << 6),
            (true, true) => (1 << 21, 1 << 10),
            (true, false) => (1 << 12, 32),
        };
        let spare = if is_cpu(caps) {
            cores(caps).saturating_sub(threads).min(2)
        } else {
            caps.compute_units.min(MOST_SETS) * stress.traffic_groups / 4
        };
        let groups = sets * groups_per_set + spare;
        let range = Range::groups(groups, width * threads_per_group);
        let mut numbers = |count: usize, shuffles: bool| {
            let mut numbers = Vec::from_iter(0..count as u32);
            if shuffles {
                rng.shuffle(&mut numbers);
            }
            numbers
        };
        // A CPU may run its groups one after another, so there the traffic comes last.
        let mut places = numbers(groups, !is_cpu(caps));
        (0..threads).for_each(|_| places.extend(numbers(width, stress.shuffles_items)));
        let layout = Layout {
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
            strays: stress.strays,
            rows: stress.rows,
            // On a GPU, the few rounds of a launch take as long as many accesses.
            traffic: stress.traffic * rounds.max(32) as u32,
            scratch_pitch: range.len().next_multiple_of(LINE) as u32,
        };
        Launch { layout, range, places }
    }
}

impl Layout {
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
        let (rounds, turn) = (self.rounds as usize, instance / self.width as usize);
        (turn % rounds + turn / rounds).is_multiple_of(CONTROL_EVERY)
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
            let caps = Caps {
                kind,
                compute_units: 32,
                local_mem_size: 1024,
                max_alloc_size: 1 << 20,
                ..Caps::default()
            };
            let stage =
                Stage { case, dialect: Dialect::C11, threads: rng.range(2..=4), caps: &caps, max_group: 32 };
            let Launch { layout, range, .. } = stage.launch(Stress::draw(case, &mut rng), &mut rng);
            assert!((1..=32).contains(&range.group_size()[0]), "{case:?}");
            assert!(case.memory != Place::Local || layout.cells_per_set * 4 <= 1024, "{case:?}");
            assert!(is_cpu(&caps) || layout.cells() * case.ty.size() < 1 << 20, "{case:?}");
            let polls = (layout.patience + layout.rounds * layout.allowance) / POLLS_PER_ROUND as u32;
            assert!(
                polls + layout.rounds * (layout.strays + 3) <= MOST_LOOP_ROUNDS
                    && layout.traffic <= MOST_LOOP_ROUNDS,
                "{layout:?}"
            );
            let mut taken = vec![false; layout.cells()];
            for index in 0..layout.instances() * CELLS {
                assert!(!std::mem::replace(&mut taken[layout.cell(index / CELLS, index % CELLS)], true));
            }
        }
    }

    #[test]
    fn a_launch_on_a_small_gpu_has_a_thousand_instances_for_each_set() {
        let (mut rng, case) = (Rng::for_case(0, "rounds"), crate::litmus::legacy::CASE);
        for compute_units in [2, 16, 32] {
            let caps =
                Caps { kind: CL_DEVICE_TYPE_GPU, compute_units, max_alloc_size: 1 << 30, ..Caps::default() };
            let stage = Stage { case, dialect: Dialect::Legacy, threads: 2, caps: &caps, max_group: 1024 };
            let layout = stage.launch(Stress::draw(case, &mut rng), &mut rng).layout;
            assert_eq!(layout.instances(), compute_units / 2 * 1024);
        }
    }

    #[test]
    fn on_a_gpu_every_compute_unit_plays_and_partners_are_shuffled() {
        let (mut rng, case) = (Rng::for_case(0, "places"), crate::litmus::legacy::CASE);
        let caps =
            Caps { kind: CL_DEVICE_TYPE_GPU, compute_units: 132, max_alloc_size: 1 << 30, ..Caps::default() };
        let stress = Stress { shuffles_items: true, traffic_groups: 0, ..Stress::draw(case, &mut rng) };
        let stage = Stage { case, dialect: Dialect::Legacy, threads: 2, caps: &caps, max_group: 1024 };
        let mut places = stage.launch(stress, &mut rng).places;
        let (groups, teams) = places.split_at_mut(132);
        for numbers in [groups].into_iter().chain(teams.chunks_mut(64)) {
            assert!(!numbers.is_sorted());
            numbers.sort();
            assert!(numbers.iter().copied().eq(0..numbers.len() as u32));
        }
    }
}
