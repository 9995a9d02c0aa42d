//! Getting the host and a kernel to run at the same time, which no driver has to allow.

use harness::{kits::rendezvous::poll, prelude::*};
use std::time::{Duration, Instant};

/// After this long no further attempt begins.
const PATIENCE: Duration = Duration::from_secs(3);

/// Repeats `attempt` until it reports that both sides overlapped, and is Warn if it never does.
///
/// A kernel cannot read a clock, so it is given a number of steps to wait or work for, which grows each time.
/// Every attempt checks its results, whether the sides met or not.
pub fn until_overlap(t: &Ctx, mut attempt: impl FnMut(u32) -> Result<bool>) -> Result<()> {
    let (mut steps, mut start) = (1 << 16, None);
    loop {
        if attempt(steps)? {
            t.overlapped(true);
            return Ok(());
        }
        // The first attempt may include compiling, so the clock starts after it.
        if start.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            return Err(t.inconclusive("the host and the kernel never ran at the same time"));
        }
        steps = (steps * 4).min(1 << 28);
        t.still_alive();
    }
}

/// Whether all the commands have completed or failed. This is no synchronization point.
pub fn have_ended(events: &[Event]) -> Result<bool> {
    for event in events {
        if event.status()? > CL_COMPLETE {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Polls until `condition` holds or the commands have ended, and says whether it held.
pub fn while_running(events: &[Event], mut condition: impl FnMut() -> bool) -> Result<bool> {
    while !poll(Duration::from_micros(200), &mut condition) {
        if have_ended(events)? {
            return Ok(condition());
        }
    }
    Ok(true)
}

/// Launches a kernel and flushes, so that it can start while the host goes on.
pub fn start(queue: &Queue, kernel: &Kernel, range: &Range, args: &[&dyn Arg]) -> Result<Event> {
    kernel.set_args(args)?;
    let event = queue.enqueue().kernel(kernel, range)?.event();
    queue.flush()?;
    Ok(event)
}
