//! Neighbouring bytes with different writers. Writing back more than was written loses a neighbour's update.

use super::overlap::{have_ended, start, until_overlap};
use crate::{
    latitude::{USM_GRANULARITY, open_in_usm},
    place::{Api, Place, SHARED, by},
    probe::ITEMS,
    rig::{Devices, Rig},
};
use harness::{kits::usm::Capability, prelude::*};
use std::sync::atomic::Ordering::Relaxed;

const LEN: usize = 509;
/// Keeps a work-item under 65,535 turns of its loops. Long loops are no subject of this area.
const MOST_ROUNDS: u32 = 6000;

params! {
    struct WithHost {
        memory: Place = Place::for_kernels().filter(|place| ![Place::Coarse, Place::UsmDevice].contains(place)),
        /// How many adjacent bytes have one writer.
        run: usize = [1, 2, 3, 64],
        devices: Devices,
    }
}

impl WithHost {
    fn needs(self) -> Need {
        self.memory
            .usm()
            .map_or_else(|| self.memory.needs(), |kind| kind.needs_for(Capability::ConcurrentAccess))
    }
}

params! { struct Kernels { memory: Storage = SHARED, run: usize = [1, 3, 64] } }

fn unit() -> Unit {
    Unit::new(include_str!("bytes.cl"))
}

pub fn register(suite: &mut Suite, api: Api) {
    suite
        .test::<WithHost>(
            format!("{api}_byte_granularity"),
            "The host and running kernels update adjacent bytes without loss.",
        )
        .spec(by(api, "OpenCL_API#memory-ordering-rules", crate::usm::KINDS))
        .also_checks(&["OpenCL_API#_host_side_and_device_side_commands"])
        .keep(move |p| p.memory.api() == api)
        .keep(move |p| p.devices == Devices::One || p.run == 1 && api == Api::Svm)
        .needs(WithHost::needs)
        .kernel(|_| unit())
        .family("svm_byte_granularity")
        .exclusive()
        .cost(|p| p.devices.cost(30))
        .run(with_host);
}

pub fn register_kernels(suite: &mut Suite) {
    suite
        .test::<Kernels>(
            "svm_concurrent_kernels",
            "Unordered kernels on one device update adjacent bytes without loss.",
        )
        .spec(crate::SVM_CALLS)
        .needs(|p| p.memory.needs())
        .kernel(|_| unit())
        .run(kernels);
}

/// Starts a kernel on each queue. Queue `n` is owner `n` of `owners`.
fn start_all(
    queues: &[Queue],
    kernel: &Kernel,
    bytes: &Memory<u8>,
    [run, owners]: [usize; 2],
    rounds: u32,
) -> Result<Vec<Event>> {
    let [len, run, owners] = [LEN, run, owners].map(|number| number as u32);
    let launch = |(owner, queue): (u32, _)| {
        start(queue, kernel, &Range::new(&[ITEMS]), &[&bytes.arg(), &len, &run, &owners, &owner, &rounds])
    };
    (0..).zip(queues).map(launch).collect()
}

/// The bytes after each owner has made its number of rounds.
fn counted(before: &[u8], run: usize, rounds: &[u32]) -> Vec<u8> {
    let add = |(index, byte): (usize, &u8)| byte.wrapping_add(rounds[index / run % rounds.len()] as u8);
    before.iter().enumerate().map(add).collect()
}

fn with_host(t: &Ctx, p: WithHost) -> Result<()> {
    let rig = Rig::new(t, p.devices, &p.needs(), &unit())?;
    let (kernel, bytes) = (rig.kernel("test")?, p.memory.storage().allocate::<u8>(rig.context(), LEN)?);
    let host = rig.queues.len();
    let own = Vec::from_iter(bytes.atomics_u8().chunks(p.run).skip(host).step_by(host + 1).flatten());
    until_overlap(t, |steps| {
        let (before, rounds) = (t.rng().vec::<u8>(LEN), (steps / 64).min(MOST_ROUNDS) | 1);
        bytes.store(&before);
        let events = start_all(&rig.queues, &kernel, &bytes, [p.run, host + 1], rounds)?;
        // Without atomics the kernel cannot answer, so the evidence is its status around the host's round.
        let (mut host_rounds, mut overlapped) = (0_u32, false);
        while !have_ended(&events)? {
            let was_running = events[0].status()? == CL_RUNNING;
            for _ in 0..15 {
                own.iter().for_each(|byte| byte.store(byte.load(Relaxed).wrapping_add(1), Relaxed));
            }
            host_rounds = host_rounds.wrapping_add(15);
            overlapped |= was_running && events[0].status()? == CL_RUNNING;
        }
        events.iter().try_for_each(Event::wait)?;
        let all_rounds = [vec![rounds; host], vec![host_rounds]].concat();
        let verdict =
            t.expect_slice("the shared bytes", &bytes.load(), &counted(&before, p.run, &all_rounds));
        open_in_usm(t, p.memory, USM_GRANULARITY, verdict)?;
        Ok(overlapped)
    })
}

fn kernels(t: &Ctx, p: Kernels) -> Result<()> {
    const ROUNDS: u32 = 1001;
    let (before, bytes) = (t.rng().vec::<u8>(LEN), p.memory.allocate::<u8>(t.context(), LEN)?);
    bytes.write(t.queue(), &before)?;
    let queues = (0..3).map(|_| Queue::new(t.context(), 0)).collect::<Result<Vec<_>, _>>()?;
    // A fourth owner never writes.
    start_all(&queues, &t.kernel()?, &bytes, [p.run, 4], ROUNDS)?.iter().try_for_each(Event::wait)?;
    t.expect_slice(
        "the shared bytes",
        &bytes.read(t.queue())?,
        &counted(&before, p.run, &[ROUNDS, ROUNDS, ROUNDS, 0]),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_counts_its_own_writer_only() {
        assert_eq!(counted(&[0, 0, 0, 0, 255], 2, &[257, 7]), [1, 1, 7, 7, 0]);
    }
}
