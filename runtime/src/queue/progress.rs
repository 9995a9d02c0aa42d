//! Commands that must move on with little to drive them: after the release of their queue, or with no work-items.

use crate::buffer::{BYTES_FAMILY, bytes_range, bytes_unit, stirred};
use harness::{
    kits::{hold::Hold, rendezvous::eventually},
    prelude::*,
};
use std::time::Duration;

params! { struct Released { follower: bool } }
params! { struct Empty { dims: usize = 1..=3, out_of_order: bool } }

const LEN: usize = 67;

pub fn register(suite: &mut Suite) {
    suite
        .test::<Released>(
            "queue_release_flushes",
            "A release flushes the queue, also for a command that waits in another.",
        )
        .spec("OpenCL_API#clReleaseCommandQueue")
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .timeout(30)
        .run(released);
    suite
        .test::<Empty>(
            "queue_empty_launch",
            "A launch of no work-items runs nothing, but waits and ends like any other.",
        )
        .spec("OpenCL_API#clEnqueueNDRangeKernel")
        .needs(|p| Need::opencl(2, 1) & Need::out_of_order_queues().when(p.out_of_order))
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .timeout(20)
        .run(empty);
}

fn released(t: &Ctx, p: Released) -> Result<()> {
    let (kernel, bytes, queue) = (t.kernel()?, t.rng().vec::<u8>(LEN), Queue::new(t.context(), 0)?);
    let (from, to) = (t.buffer(&bytes)?, t.poisoned_buffer::<u8>(LEN)?);
    kernel.set_args(&[&to, &from, &1_u8])?;
    t.queue().finish()?;
    let first = queue.enqueue().kernel(&kernel, &bytes_range(LEN))?.event();
    let (mut last, mut expected) = (None, stirred(&bytes, 1));
    if p.follower {
        kernel.set_args(&[&to, &to, &2_u8])?;
        last = Some(t.queue().enqueue().after(&[&first]).kernel(&kernel, &bytes_range(LEN))?.event());
        expected = stirred(&expected, 2);
    }
    queue.release_now()?;
    t.queue().flush()?;
    // A wait would flush by itself.
    let last = last.as_ref().unwrap_or(&first);
    let has_ended = eventually(Duration::from_secs(15), || last.status().is_ok_and(|it| it <= CL_COMPLETE));
    t.expect(has_ended, "a command had not ended 15 s after the release of its queue")?;
    t.expect_contents("the result", &to, &expected)
}

fn empty(t: &Ctx, p: Empty) -> Result<()> {
    let (kernel, queue, bytes) = (t.kernel()?, t.idle_queue(p.out_of_order)?, t.buffer(&[0_u8; 8])?);
    kernel.set_args(&[&bytes, &bytes, &1_u8])?;
    t.queue().finish()?;
    // Each bit keeps one dimension from being empty.
    let range = |bits: usize| Range::new(&Vec::from_iter((0..p.dims).map(|dim| bits >> dim & 1)));
    for bits in 0..(1 << p.dims) - 1 {
        t.go_on(queue.enqueue().with_event(false).kernel(&kernel, &range(bits)).map(drop))?;
    }
    t.go_on(queue.enqueue().with_event(false).kernel_without_sizes(&kernel, p.dims as u32).map(drop))?;
    queue.finish()?;
    let gate = UserEvent::new(t.context())?;
    let event = queue.enqueue().after(&[&gate]).kernel(&kernel, &range(0))?.event();
    t.expect_answer("CL_EVENT_COMMAND_TYPE", event.info(CL_EVENT_COMMAND_TYPE), CL_COMMAND_NDRANGE_KERNEL)?;
    t.go_on(Hold::new(t, &[&queue]).briefly().release(&gate, &[&event]))?;
    queue.finish()?;
    t.expect_answer("CL_EVENT_COMMAND_EXECUTION_STATUS", event.status(), CL_COMPLETE)?;
    t.expect_contents("what a work-item would change", &bytes, &[0; 8])
}
