//! Children that enqueue children, with ranges of many sizes.

use super::{
    plan::{Groups, Plan, ROOT, SHAPES, Spawners},
    roomy_queue,
};
use harness::prelude::*;

params! {
    struct P { spawners: Spawners, uneven: bool, dims: Option<usize> = [Some(1), Some(2), Some(3), None], groups: Groups }
}
params! { struct Timed { depth: usize = [0, 1, 9] } }

pub fn register(suite: &mut Suite) {
    let unit = || Unit::new(include_str!("tree.cl")).define("SHAPES", SHAPES);
    suite
        .test::<P>(
            "device_enqueue_tree",
            "Every item of every descendant runs once, in the range that it was given.",
        )
        .spec("OpenCL_C#built-in-functions-enqueuing-a-kernel")
        .also_checks(&[
            "OpenCL_C#built-in-functions-helper-functions",
            "OpenCL_C#built-in-functions-kernel-query-functions",
        ])
        .keep(|p| p.spawners != Spawners::One || !p.uneven)
        .keep(|p| p.groups < Groups::Largest || (p.spawners, p.dims) == (Spawners::One, Some(1)))
        .needs(|p| Need::device_enqueue() & Need::non_uniform_groups().when(p.groups == Groups::NonUniform))
        .kernel(move |_| unit())
        .family("tree")
        .timeout(20)
        .cost(|_| 30)
        .run(|t, p| {
            let _queue = roomy_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT)?;
            let (_, told) = grow(t, t.queue(), &Plan::chain(0))?;
            t.expect(
                !told.contains(&0),
                format_args!("the block's group size and preferred multiple: {told:?}"),
            )?;
            let shapes = p.groups.shapes(&mut t.rng(), p.spawners, p.dims, told, t.caps().max_item_sizes);
            t.note("ranges", Vec::from_iter(shapes.iter().map(Range::to_string)).join("; "));
            grow(t, t.queue(), &Plan::tree(p.spawners, p.uneven, shapes)).map(drop)
        });
    suite
        .test::<Timed>(
            "enqueue_profiling",
            "A parent ends before it is complete, however deep its descendants go.",
        )
        .spec("OpenCL_API#clGetEventProfilingInfo")
        .needs(|_| Need::device_enqueue())
        .kernel(move |_| unit())
        .family("tree")
        .timeout(20)
        .run(|t, p| {
            let _queue = roomy_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE)?;
            let host = Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?;
            let (event, _) = grow(t, &host, &Plan::chain(p.depth as u32))?;
            let [start, end, complete] =
                [CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_COMPLETE]
                    .map(|name| event.time(name));
            let times = [start?, end?, complete?];
            t.expect(times.is_sorted(), format_args!("start, end and completion are out of order: {times:?}"))
                .impact(Impact::Query)
        });
}

/// Runs a plan and checks its visits. Gives the launch's event, and the block's group size and preferred multiple.
fn grow(t: &Ctx, queue: &Queue, plan: &Plan) -> Result<(Event, [usize; 2])> {
    let (kernel, expected) = (t.kernel()?, plan.visits());
    let (shapes, rule) = (t.buffer(&plan.table())?, t.buffer(&plan.rule())?);
    let (visits, faults, told) =
        (t.buffer(&vec![0_u32; expected.len()])?, t.buffer(&[0_u32; 2])?, t.buffer(&[0_u32; 2])?);
    t.queue().finish()?;
    kernel.set_args(&[&shapes, &rule, &visits, &faults, &told, &plan.depth])?;
    let event = queue.enqueue().kernel(&kernel, &Range::new(&[ROOT]))?;
    event.wait()?;
    let (faults, told) = (t.read(&faults)?, t.read(&told)?);
    t.go_on(t.expect_eq("the count of items in a wrong range", faults[0], 0))?;
    t.expect_eq("the count of refused children", faults[1], 0)?;
    t.expect_contents("the visits of each range's items", &visits, &expected)?;
    Ok((event.event(), [told[0] as usize, told[1] as usize]))
}
