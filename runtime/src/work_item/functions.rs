//! All work-item functions at once, for every work-item of a launch.

use super::{
    FUNCTIONS, LAUNCH,
    probe::{Build, Probe},
    shape::{Group, Offset, Partial},
};
use harness::{device::Version, prelude::*};

const FAMILY: &str = "work_item_probe";

params! {
    struct Offsets { dims: usize = 1..=3, offset: Offset, group: Group = [Group::Auto, Group::Odd, Group::Even] }
}
params! {
    struct Shapes {
        dims: usize = 1..=3, group: Group, partial: Partial, offset: Offset = [Offset::Null, Offset::Odd], build: Build,
    }
}
params! { struct Required { dims: usize = 1..=3, offset: Offset = [Offset::Null, Offset::Odd] } }
params! {
    struct Thin {
        dims: usize = 1..=3,
        /// Bit `d` says whether dimension `d` has more than one item.
        wide: usize = 0..7,
        offset: Offset = [Offset::Null, Offset::Odd],
        group: Group = [Group::Auto, Group::One],
    }
}

axis! { enum Change { Offset = "offset", Dims = "dims", Global = "global", Local = "local" } }
axis! { enum Pace { Waited = "waited", Queued = "queued", TwoQueues = "two_queues" } }
params! { struct Again { change: Change, pace: Pace, build: Build = [Build::Newest, Build::Unoptimised] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Offsets>(
            "global_offset",
            "Every work-item of a range with an offset runs once and knows its place.",
        )
        .spec(LAUNCH)
        .also_checks(&["OpenCL_API#_mapping_work_items_onto_an_nd_range"])
        .needs(|p| Need::int64() & p.offset.needs())
        .kernel(|_| Build::Newest.unit(""))
        .family(FAMILY)
        .wimpy_pairs()
        .run(|t, p| {
            let probe = Probe::new(t, Build::Newest)?;
            probe
                .check(&p.offset.apply(p.group.range(p.dims, Partial::None, probe.limit, t.caps()), t.caps()))
        });
    suite
        .test::<Shapes>(
            "work_item_functions",
            "Every work-item function is right in whole and partial groups.",
        )
        .spec(FUNCTIONS)
        .also_checks(&["OpenCL_API#_mapping_work_items_onto_an_nd_range"])
        .keep(|p| match p.group {
            Group::One => p.partial == Partial::None,
            Group::Auto => matches!(p.partial, Partial::None | Partial::All),
            _ => p.partial == Partial::None || p.build.allows_partial_groups(),
        })
        .needs(|p| {
            p.build.needs()
                & Need::non_uniform_groups().when(p.partial != Partial::None && p.group != Group::Auto)
        })
        .kernel(|p| p.build.unit(""))
        .family(FAMILY)
        .cost(|p| if p.group == Group::Largest { 40 } else { 5 })
        .wimpy_pairs()
        .run(|t, p| {
            let probe = Probe::new(t, p.build)?;
            probe.check(&p.offset.apply(p.group.range(p.dims, p.partial, probe.limit, t.caps()), t.caps()))
        });
    suite
        .test::<Thin>("work_item_thin_range", "A dimension of one item still counts as a dimension.")
        .spec(FUNCTIONS)
        .keep(|p| p.wide < (1 << p.dims) - 1)
        .needs(|_| Need::int64())
        .kernel(|_| Build::Newest.unit(""))
        .family(FAMILY)
        .wimpy_pairs()
        .run(|t, p| {
            let global = Vec::from_iter((0..p.dims).map(|d| if p.wide >> d & 1 == 1 { 6 - d } else { 1 }));
            let range = Range { local: (p.group == Group::One).then_some([1; 3]), ..Range::new(&global) };
            Probe::new(t, Build::Newest)?.check(&p.offset.apply(range, t.caps()))
        });
    suite
        .test::<Required>(
            "work_item_required_size",
            "A kernel with reqd_work_group_size reports it and runs in it.",
        )
        .spec("OpenCL_C#optional-attribute-qualifiers")
        .also_checks(&["OpenCL_API#clGetKernelWorkGroupInfo"])
        .needs(|_| Need::int64() & room_for_groups())
        .kernel(|p| Build::Newest.unit(&required_attribute(p.dims)))
        .cost(|_| 40)
        .run(|t, p| {
            let (probe, local) = (Probe::new(t, Build::Newest)?, required_size(p.dims));
            let reported = probe.kernel.group_info().info(CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
            t.expect_answer("CL_KERNEL_COMPILE_WORK_GROUP_SIZE", reported, local)?;
            let range = Range::new(&local.map(|size| size * 3)[..p.dims]).local(&local);
            probe.check(&p.offset.apply(range, t.caps()))?;
            if !t.caps().non_uniform_groups || t.caps().opencl_c < Version(2, 0) {
                return Ok(());
            }
            probe.check(&p.offset.apply(Partial::All.range(&local[..p.dims], [2; 3]), t.caps()))
        });
    suite
        .test::<Again>(
            "global_offset_relaunch",
            "No part of one launch's range reaches the kernel's next launch.",
        )
        .spec(LAUNCH)
        .needs(|_| Need::int64())
        .kernel(|p| p.build.unit(""))
        .family(FAMILY)
        .wimpy_pairs()
        .run(relaunch);
}

pub fn room_for_groups() -> Need {
    Need::that("groups of 4 by 3 by 2", |caps| {
        caps.max_group_size >= 24 && caps.max_item_sizes.iter().all(|&n| n >= 4)
    })
}

pub fn required_attribute(dims: usize) -> String {
    let [x, y, z] = required_size(dims);
    format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))")
}

pub fn required_size(dims: usize) -> [usize; 3] {
    [[4, 1, 1], [4, 3, 1], [4, 3, 2]][dims - 1]
}

fn relaunch(t: &Ctx, p: Again) -> Result<()> {
    use Offset::{Aligned, Last, Null, Odd, One, Zero};
    let probe = Probe::new(t, p.build)?;
    let base = |group: Group, dims| group.range(dims, Partial::None, probe.limit, t.caps());
    let shifted = |range| Odd.apply(range, t.caps());
    let even = base(Group::Even, 3);
    let ranges = match p.change {
        Change::Offset => {
            [Odd, Null, Aligned, One, Zero, Last, Null, Odd].map(|o| o.apply(even, t.caps())).to_vec()
        }
        Change::Dims => [3, 1, 2, 3, 2, 1].map(|dims| shifted(base(Group::Even, dims))).to_vec(),
        Change::Global => [2, 1, 3, 1]
            .map(|n| shifted(Range { global: even.group_size().map(|size| size * n), ..even }))
            .to_vec(),
        Change::Local => [even.local, Some([1; 3]), None, even.local]
            .map(|local| shifted(Range { local, ..even }))
            .to_vec(),
    };
    if p.pace == Pace::Waited {
        return ranges.iter().try_for_each(|range| probe.check(range));
    }
    // Held back, so that no launch has begun when the next is described.
    let (second, gate) = (Queue::new(t.context(), 0)?, UserEvent::new(t.context())?);
    let queues = [t.queue(), if p.pace == Pace::TwoQueues { &second } else { t.queue() }];
    for queue in queues {
        queue.enqueue().after(&[&gate]).barrier()?;
    }
    let launches = ranges.iter().zip(queues.iter().cycle()).map(|(range, queue)| probe.launch(queue, range));
    let launches = launches.collect::<Result<Vec<_>>>()?;
    gate.complete()?;
    second.finish()?;
    launches.iter().try_for_each(|pending| probe.judge(pending))
}
