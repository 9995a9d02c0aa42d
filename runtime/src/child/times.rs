//! The times of a child, as another child sees them.

use super::{
    order::{slow_for, unit},
    roomy_queue,
};
use anyhow::ensure;
use harness::prelude::*;

/// A millisecond or more on any device, so that no timer misses it.
const STEPS: u32 = 2_000_000;
const UNWRITTEN: u64 = u64::MAX;

axis! { enum Asked { Before = "before", After = "after" } }
params! { struct P { asked: Asked } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_enqueue_times",
            "A child's times are there once it is complete, whenever they are asked for.",
        )
        .spec("OpenCL_C#built-in-functions-event-functions")
        .needs(|_| Need::device_enqueue() & Need::int64())
        .kernel(|p| unit(include_str!("times.cl")).flag("EARLY", p.asked == Asked::Before))
        .timeout(10)
        .cost(|_| 100)
        .run(|t, _| {
            let _queue = roomy_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE)?;
            let (times, cell, statuses) =
                (t.buffer(&[UNWRITTEN; 4])?, t.buffer(&[1_u32])?, t.poisoned_buffer::<i32>(2)?);
            t.launch(&t.kernel()?, &Range::groups(1, 1), &[&times, &cell, &statuses, &STEPS])?;
            t.expect_contents("what enqueue_kernel returned", &statuses, &[0; 2])?;
            t.go_on(t.expect_contents("the child's result", &cell, &[slow_for(1, STEPS)]))?;
            t.check(plausible(&t.read(&times)?)).impact(Impact::Query)
        });
}

/// The two times as the host finds them, and as the second child did.
fn plausible(times: &[u64]) -> Result<()> {
    let (last, seen) = times.split_at(2);
    ensure!(!last.contains(&UNWRITTEN), "not both times were written: {last:?}");
    ensure!(seen == last, "the times came after the child was complete: {seen:?}, and later {last:?}");
    ensure!(last[0] > 0, "a slow child took no time");
    ensure!(last[0] <= last[1], "the child was complete before it ended: {last:?}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_late_empty_and_swapped_times_are_found() {
        assert!(plausible(&[5, 6, 5, 6]).is_ok());
        for wrong in [[5, UNWRITTEN, 5, UNWRITTEN], [5, 6, UNWRITTEN, UNWRITTEN], [0; 4], [6, 5, 6, 5]] {
            assert!(plausible(&wrong).is_err());
        }
    }
}
