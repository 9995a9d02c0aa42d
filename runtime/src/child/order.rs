//! When a child may begin: by its flag, and by events. What it waits for is slow, so that not waiting shows.

use super::device_queue;
use harness::prelude::*;

pub const BEGINS: &str = "OpenCL_C#determining-when-a-child-kernel-begins-execution";
const STEPS: u32 = 200_000;

axis! { pub enum Flag { Kernel = "wait_kernel", WorkGroup = "wait_work_group" } }
axis! {
    enum Link {
        Marker = "marker", WaitList = "wait_list", Grandchild = "grandchild", Retained = "retained",
        UserEvent = "user_event", MarkerOfUserEvent = "marker_of_user_event",
    }
}
params! { struct Flagged { flag: Flag } }
params! { struct Linked { link: Link } }

pub fn unit(source: &'static str) -> Unit {
    Unit::new(source).header(include_str!("slow.cl"))
}

/// The function of `slow.cl`.
pub fn slow_for(value: u32, steps: u32) -> u32 {
    (0..steps).fold(value, |value, _| value.wrapping_mul(1_664_525).wrapping_add((value >> 15) + 1))
}

fn slow(value: u32) -> u32 {
    slow_for(value, STEPS)
}

impl Flag {
    /// Adds `FLAG` and `WHOLE_KERNEL`.
    pub fn define(self, unit: Unit) -> Unit {
        let flag = format!("CLK_ENQUEUE_FLAGS_{}", self.name().to_uppercase());
        unit.define("FLAG", flag).flag("WHOLE_KERNEL", self == Self::Kernel)
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Flagged>(
            "device_enqueue_flags",
            "A child that waits for its group or kernel sees all that they wrote.",
        )
        .spec(BEGINS)
        .also_checks(&["OpenCL_API#_host_side_and_device_side_commands"])
        .needs(|_| Need::device_enqueue())
        .kernel(|p| p.flag.define(unit(include_str!("flags.cl"))))
        .cost(|_| 100)
        .run(flags);
    suite
        .test::<Linked>(
            "device_enqueue_events",
            "A child waits for the children, markers and user events in its list.",
        )
        .spec("OpenCL_C#built-in-functions-event-functions")
        .also_checks(&[
            "OpenCL_C#built-in-functions-enqueuing-a-kernel",
            "OpenCL_C#built-in-functions-queuing-other-commands",
            "OpenCL_C#determining-when-a-parent-kernel-has-finished-execution",
        ])
        .needs(|_| Need::device_enqueue() & Need::atomic(Order::Relaxed, Scope::Device))
        .kernel(|p| unit(include_str!("events.cl")).define("LINK", p.link.name().to_uppercase()))
        .timeout(30)
        .cost(|_| 100)
        .run(|t, _| events(t));
}

fn flags(t: &Ctx, p: Flagged) -> Result<()> {
    let (kernel, _queue) = (t.kernel()?, device_queue(t.context(), CL_QUEUE_ON_DEVICE_DEFAULT)?);
    let (groups, size) = (8, t.max_group_size(&kernel)?.min(5));
    let before = t.rng().vec::<u32>(groups * size);
    let after = Vec::from_iter(before.iter().copied().map(slow));
    let sum = |group: &[u32]| {
        let awaited = if p.flag == Flag::Kernel { &after } else { group };
        awaited.iter().copied().fold(0, u32::wrapping_add)
    };
    let slots = [
        Slot::in_out("the cells", &before, &after),
        Slot::output("the children's sums", &Vec::from_iter(after.chunks(size).map(sum))),
        Slot::output("what enqueue_kernel returned", &vec![0_i32; groups]),
        Slot::value(STEPS),
    ];
    t.verify(&kernel, &Range::groups(groups, size), &slots)
}

fn events(t: &Ctx) -> Result<()> {
    let (kernel, _queue) = (t.kernel()?, device_queue(t.context(), CL_QUEUE_ON_DEVICE_DEFAULT)?);
    // A single parent leaves the other compute units free for a child that comes too early.
    for parents in [1, 1, 1, 6] {
        let before = t.rng().vec::<u32>(parents);
        let after = Vec::from_iter(before.iter().map(|&cell| slow(cell).wrapping_mul(31).wrapping_add(7)));
        let lines = Slot::output("the line at which each parent gave up", &vec![0_i32; parents]);
        let cells = Slot::in_out("the cells after both steps", &before, &after);
        t.verify(&kernel, &Range::groups(parents, 1), &[lines, cells, Slot::value(STEPS)])?;
    }
    Ok(())
}
