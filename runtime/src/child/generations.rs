//! Every overload of `enqueue_kernel` with each flag, through several generations.

use super::{
    order::{BEGINS, Flag, slow_for, unit},
    roomy_queue,
};
use harness::prelude::*;

params! { struct P { flag: Flag, events: bool, locals: usize = 0..=2 } }

const ROWS: usize = 6;
const STEPS: u32 = 20_000;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_enqueue_generations",
            "Each generation of children sees what its flag makes it wait for.",
        )
        .spec(BEGINS)
        .also_checks(&[
            "OpenCL_C#built-in-functions-enqueuing-a-kernel",
            "OpenCL_C#arguments-that-are-a-pointer-type-to-local-address-space",
        ])
        .needs(|_| Need::device_enqueue())
        .kernel(|p| {
            p.flag
                .define(unit(include_str!("generations.cl")))
                .flag("EVENTS", p.events)
                .define("LOCALS", p.locals)
                .define("ROWS", ROWS)
                .define("STEPS", STEPS)
        })
        .timeout(20)
        .cost(|_| 150)
        .run(|t, p| {
            let (kernel, _queue) = (t.kernel()?, roomy_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT)?);
            let range = Range::groups(5, t.max_group_size(&kernel)?.min(4));
            let (width, size) = (range.len(), range.group_size()[0]);
            let mut cells = t.rng().vec::<u32>(width);
            let before = [cells.clone(), t.poison((ROWS - 1) * width)].concat();
            for row in 1..ROWS {
                let spans =
                    cells[(row - 1) * width..].chunks(if p.flag == Flag::Kernel { width } else { size });
                let next = Vec::from_iter(
                    spans.flat_map(|span| span.iter().rev()).map(|&cell| slow_for(cell, STEPS)),
                );
                cells.extend(next);
            }
            let refusals = Slot::in_out("the count of refused children", &[0_u32], &[0]);
            t.verify(&kernel, &range, &[Slot::in_out("the cells", &before, &cells), refusals])
        });
}
