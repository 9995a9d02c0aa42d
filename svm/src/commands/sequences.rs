//! Random programs of SVM commands against a model, for faults that need a history.

use super::{fill::PATTERN_SIZES, map::MapFlags};
use crate::{
    place::SHARED,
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
params! { struct Alone { memory: Storage = SHARED, queues: Queues, sample: Sample = Sample::first(40) } }
params! { struct Pair { memory: Storage = SHARED } }

pub fn register(suite: &mut Suite) {
    probe::test::<Alone>(
        suite,
        "svm_sequences",
        "Any ordered sequence of commands leaves what a model of it leaves.",
    )
    .also_checks(&["OpenCL_API#_memory_consistency_for_svm_allocations"])
    .needs(|p| p.memory.needs() & Need::out_of_order_queues().when(p.queues == Queues::OutOfOrder))
    .cost(|_| 15)
    .also_wimpy(|p| p.sample.0 < 2)
    .run(|t, p| {
        let count = if p.queues == Queues::Two { 2 } else { 1 };
        let queues = (0..count).map(|_| t.idle_queue(p.queues == Queues::OutOfOrder));
        sequence(t, &Probe::new(t)?, &queues.collect::<Result<Vec<_>, _>>()?, p.memory)
    });
    suite
        .test::<Pair>(
            "svm_several_devices",
            "Commands that alternate between two devices act on the same memory.",
        )
        .spec("OpenCL_API#_memory_consistency_for_svm_allocations")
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
fn sequence(t: &Ctx, probe: &Probe, queues: &[impl Borrow<Queue>], memory: Storage) -> Result<()> {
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
    memory: Storage,
) -> Result<Event> {
    let is_allocated = memory != Storage::System;
    let migrates = is_allocated && t.caps().version >= Version(2, 1);
    let mut rng = t.rng();
    let longest = rng.pick(&[16, 300, SIZE]);
    let len = rng.range(1..=longest);
    let (target, source) = (rng.range(0..=SIZE - len), rng.range(0..=SIZE - len));
    let (command, start) = (queue.enqueue().after(&[last]), to.memory().at(target));
    let enqueued = match rng.below(if migrates { 5 } else { 4 }) {
        0 => {
            to.put(target, &from.model()[source..][..len]);
            command.blocking(rng.chance(0.2)).svm_copy(&start, &from.memory().at(source), len)?
        }
        1 => {
            // Not the largest size, which an embedded device may lack.
            let size = rng.pick(&PATTERN_SIZES[..7]);
            let (pattern, first) = (rng.vec::<u8>(size), target.min(SIZE - size) / size * size);
            let len = (len / size).max(1) * size;
            to.fill(first..first + len, &pattern);
            command.svm_fill(&to.memory().at(first), &pattern, len)?
        }
        2 => {
            let key = rng.u32() as u8;
            to.put(target, &Vec::from_iter(from.model()[source..][..len].iter().map(|byte| byte ^ key)));
            probe.flip(command, [&start, &from.memory().at(source)], len, key)?
        }
        3 => {
            let flags = rng.pick(MapFlags::ALL);
            // A driver may refuse to map system memory, which needs no map.
            if is_allocated { command.svm_map(&start, flags.bits(), len) } else { command.marker() }?
                .wait()?;
            flags.exercise(t, to, target..target + len).named(WRONG_BYTES)?;
            if is_allocated { queue.enqueue().svm_unmap(&start) } else { queue.enqueue().marker() }?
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
