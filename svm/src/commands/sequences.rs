//! Random programs of commands on SVM or USM against a model, for faults that need a history.

use super::{fill::PATTERN_SIZES, map::MapFlags};
use crate::{
    place::{Api, Place, by},
    probe::{self, Probe},
    rig::{Devices, Rig},
};
use harness::{device::Version, kits::tracked::Tracked, prelude::*};
use std::borrow::Borrow;

const SIZE: usize = 9000;
const STEPS: usize = 80;
/// The name of the finding, wherever the random commands happen to show wrong bytes.
const WRONG_BYTES: &str = "bytes unlike the model";

axis! { enum Queues { One = "one", Two = "two", OutOfOrder = "out_of_order" } }
params! { struct Alone { memory: Place = Place::for_kernels(), queues: Queues, sample: Sample = Sample::first(40) } }
params! { struct Pair { memory: Place = Place::for_kernels() } }

pub fn register(suite: &mut Suite, api: Api) {
    let clause = by(api, "OpenCL_API#_memory_consistency_for_svm_allocations", crate::usm::KINDS);
    probe::test_of::<Alone>(
        suite,
        api,
        "sequences",
        "Any ordered sequence of commands leaves what a model of it leaves.",
    )
    .also_checks(&[clause])
    .keep(move |p| p.memory.api() == api && p.sample.0 < by(api, 40, 10))
    .needs(|p| p.memory.needs() & Need::out_of_order_queues().when(p.queues == Queues::OutOfOrder))
    .cost(|_| 15)
    .also_wimpy(move |p| p.sample.0 < by(api, 2, 1))
    .run(|t, p| {
        let count = if p.queues == Queues::Two { 2 } else { 1 };
        let queues = (0..count).map(|_| t.idle_queue(p.queues == Queues::OutOfOrder));
        sequence(t, &Probe::new(t)?, &queues.collect::<Result<Vec<_>, _>>()?, p.memory)
    });
    suite
        .test::<Pair>(
            format!("{api}_several_devices"),
            "Commands that alternate between two devices act on the same memory.",
        )
        .spec(clause)
        .keep(move |p| p.memory.api() == api && !p.memory.is_of_one_device())
        .needs(|p| p.memory.needs())
        .cost(|_| Devices::Two.cost(60))
        .run(|t, p| {
            let rig = Rig::new(t, Devices::Two, &p.memory.needs(), &probe::unit())?;
            (0..4).try_for_each(|round| {
                sequence(t, &Probe::on(t, rig.queue(round), || rig.kernel("test")), &rig.queues, p.memory)
            })
        });
}

/// Each command goes to any of `queues`, and waits for the one before it.
fn sequence(t: &Ctx, probe: &Probe, queues: &[impl Borrow<Queue>], memory: Place) -> Result<()> {
    let queues: Vec<&Queue> = queues.iter().map(Borrow::borrow).collect();
    let mut rng = t.rng();
    let mut all = [probe.track(memory, SIZE)?, probe.track(memory, SIZE)?, probe.track(memory, SIZE)?];
    let mut last = queues[0].enqueue().marker()?.event();
    queues[0].flush()?;
    for _ in 0..STEPS {
        rng.shuffle(&mut all);
        let [to, from, _] = &mut all;
        let queue = &queues[rng.below(queues.len())];
        last = step(t, probe, queue, &last, (to, from), memory)?;
        queue.flush()?;
    }
    last.wait()?;
    all.iter().try_for_each(|tracked| probe.expect("an allocation at the end", tracked)).named(WRONG_BYTES)
}

fn step(
    t: &Ctx,
    probe: &Probe,
    queue: &Queue,
    last: &Event,
    (to, from): (&mut Tracked, &Tracked),
    memory: Place,
) -> Result<Event> {
    let api = memory.api();
    let maps = api == Api::Svm && memory.is_allocated();
    let migrates = memory.is_shared_usm() || maps && t.caps().version >= Version(2, 1);
    let mut rng = t.rng();
    let longest = rng.pick(&[16, 300, SIZE]);
    let len = rng.range(1..=longest);
    let (target, source) = (rng.range(0..=SIZE - len), rng.range(0..=SIZE - len));
    let (command, start) = (queue.enqueue().after(&[last]), to.memory().at(target));
    let enqueued = match rng.below(if migrates { 5 } else { 4 }) {
        0 => {
            to.put(target, &from.model()[source..][..len]);
            api.copy(command.blocking(rng.chance(0.2)), &start, &from.memory().at(source), len)?
        }
        1 => {
            // Not the largest size, which an embedded device may lack.
            let size = rng.pick(&PATTERN_SIZES[..7]);
            let (pattern, first) = (rng.vec::<u8>(size), target.min(SIZE - size) / size * size);
            let len = (len / size).max(1) * size;
            to.fill(first..first + len, &pattern);
            api.fill(command, &to.memory().at(first), &pattern, len)?
        }
        2 => {
            let key = rng.u32() as u8;
            to.put(target, &Vec::from_iter(from.model()[source..][..len].iter().map(|byte| byte ^ key)));
            probe.flip(command, [&start.arg(), &from.memory().at(source).arg()], len, key)?
        }
        3 if memory == Place::UsmDevice => {
            let seen = Memory::host(queue.context(), &t.poison::<u8>(len));
            let copy = command.blocking(true).usm_copy(&seen.ptr(), &start, len)?;
            t.expect_slice("a copy to the host", &seen.load(), &to.model()[target..][..len])
                .named(WRONG_BYTES)?;
            copy
        }
        3 => {
            let flags = rng.pick(MapFlags::ALL);
            // A driver may refuse to map system memory, which needs no map.
            if maps { command.svm_map(&start, flags.bits(), len) } else { command.marker() }?.wait()?;
            flags.exercise(t, to, target..target + len).named(WRONG_BYTES)?;
            if maps { queue.enqueue().svm_unmap(&start) } else { queue.enqueue().marker() }?
        }
        _ if api == Api::Usm => {
            // It is only a hint, so the sequence can go on without it.
            match command.usm_migrate(&to.memory().ptr(), len, CL_MIGRATE_MEM_OBJECT_HOST) {
                Ok(migration) => migration,
                refusal => {
                    t.go_on(refusal.map(drop))?;
                    queue.enqueue().after(&[last]).marker()?
                }
            }
        }
        _ => command.svm_migrate(
            1,
            &[start],
            &[rng.pick(&[0, len])],
            rng.pick(&[0, CL_MIGRATE_MEM_OBJECT_HOST]),
        )?,
    };
    Ok(enqueued.event())
}
