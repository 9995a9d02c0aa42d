//! Pauses that give a faulty driver its chance. No verdict on a correct driver depends on their length.

use harness::prelude::*;
use std::{thread, time::Duration};

/// How long a blocking call is kept waiting.
pub const BLOCKED: Duration = Duration::from_millis(20);

/// Lets held commands run, should the driver wrongly allow it.
pub fn linger(queues: &[&Queue]) -> Result<()> {
    queues.iter().try_for_each(|queue| queue.flush())?;
    thread::sleep(Duration::from_millis(5));
    Ok(())
}
