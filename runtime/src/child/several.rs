//! Several queues on the device, and several parents from the host.

use super::{
    device_queue,
    order::{slow_for, unit},
    roomy_queue,
};
use harness::prelude::*;

const QUEUES: usize = 6;
const PARENTS: usize = 4;
const STEPS: u32 = 200_000;

/// Each item has a child step its cell, slowly.
const STEP: &str = "kernel void SYM(test)(global uint *cells, global int *statuses, uint steps) {
    global uint *cell = cells + get_global_id(0);
    statuses[get_global_id(0)] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1),
                                                ^{ *cell = slow(*cell, steps) + SALT; });
}";

axis! { enum Hosts { One = "one", Several = "several" } }
params! { struct Spread { marker: bool } }
params! { struct Shared { host_queues: Hosts } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Spread>("enqueue_multi_queue", "Events order the children on several queues of the device.")
        .spec("OpenCL_C#built-in-functions-enqueuing-a-kernel")
        .also_checks(&[
            "OpenCL_C#built-in-functions-event-functions",
            "OpenCL_C#built-in-functions-queuing-other-commands",
        ])
        .needs(|_| Need::device_enqueue() & Need::atomic(Order::Relaxed, Scope::Device))
        .kernel(|p| {
            unit(include_str!("several.cl"))
                .define("QUEUES", QUEUES)
                .define("STEPS", STEPS)
                .flag("MARKED", p.marker)
        })
        .timeout(10)
        .cost(|_| 150)
        .run(|t, _| spread(t));
    suite
        .test::<Shared>(
            "device_enqueue_host_queues",
            "Parents of two programs share the default queue, and a host queue's order includes their children.",
        )
        .spec("OpenCL_C#determining-when-a-parent-kernel-has-finished-execution")
        .needs(|_| Need::device_enqueue())
        .kernel(|_| unit(STEP).define("SALT", 0))
        .timeout(20)
        .cost(|_| 300)
        .run(share);
}

fn spread(t: &Ctx) -> Result<()> {
    let (kernel, mut queues) = (t.kernel()?, vec![roomy_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT)?]);
    // On a device with fewer queues, some get several children.
    for _ in 1..t.device().info::<u32>(CL_DEVICE_MAX_ON_DEVICE_QUEUES)?.min(QUEUES as u32 + 1) {
        queues.push(device_queue(t.context(), 0)?);
    }
    let (seeds, mut expected) = (t.rng().vec::<u32>(PARENTS), Vec::new());
    for &seed in &seeds {
        let seed = slow_for(seed, STEPS);
        let cells = (1..=QUEUES as u32).map(|number| seed.wrapping_add(number));
        expected.extend(
            cells.clone().chain([cells.fold(0_u32, |sum, cell| sum.wrapping_mul(31).wrapping_add(cell))]),
        );
    }
    let (lines, cells) = (t.poisoned_buffer::<i32>(PARENTS)?, t.poisoned_buffer::<u32>(expected.len())?);
    let seeds = t.buffer(&seeds)?;
    let mut args: Vec<&dyn Arg> = vec![&lines, &cells, &seeds];
    args.extend(queues.iter().rev().cycle().take(QUEUES).map(|queue| queue as &dyn Arg));
    t.launch(&kernel, &Range::new(&[PARENTS]), &args)?;
    t.expect_contents("the line at which each parent gave up", &lines, &[0; PARENTS])?;
    t.expect_contents("the cells", &cells, &expected)
}

/// Four launches alternate between two programs. On one queue they step the same cells, and else their own.
fn share(t: &Ctx, p: Shared) -> Result<()> {
    let kernels = [t.kernel()?, t.build(&unit(STEP).define("SALT", 1))?.kernel("test")?];
    let (_queue, mut rng) = (roomy_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT)?, t.rng());
    let (count, mut hosts) = (if p.host_queues == Hosts::One { 1 } else { 4 }, Vec::new());
    for _ in 0..count {
        let values = rng.vec::<u32>(PARENTS);
        hosts.push((
            Queue::new(t.context(), 0)?,
            t.buffer(&values)?,
            t.poisoned_buffer::<i32>(PARENTS)?,
            values,
        ));
    }
    t.queue().finish()?;
    // All parents are enqueued before the first may begin.
    let gate = UserEvent::new(t.context())?;
    for launch in 0..4 {
        let (queue, cells, statuses, values) = &mut hosts[launch % count];
        let (kernel, steps) = (&kernels[launch % 2], if launch % 2 == 0 { STEPS } else { 1 });
        kernel.set_args(&[cells, statuses, &steps])?;
        let list: &[&Event] = if launch < count { &[&gate] } else { &[] };
        queue.enqueue().after(list).kernel(kernel, &Range::new(&[PARENTS]))?;
        values.iter_mut().for_each(|value| *value = slow_for(*value, steps).wrapping_add(launch as u32 % 2));
    }
    gate.complete()?;
    hosts.iter().try_for_each(|(queue, ..)| queue.flush())?;
    for (queue, cells, statuses, values) in &hosts {
        queue.finish()?;
        t.expect_contents("what enqueue_kernel returned", statuses, &[0; PARENTS])?;
        t.expect_contents("the cells", cells, values)?;
    }
    Ok(())
}
