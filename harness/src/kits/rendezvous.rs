//! Bounded waiting on the host, for what a running kernel or a callback does.

use std::{
    thread,
    time::{Duration, Instant},
};

/// Polls until `condition` holds or `patience` runs out, and says whether it held.
///
/// Nothing promises that a device makes progress beside the host, so `false` alone is never a failure.
pub fn poll(patience: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    loop {
        if (0..64).any(|_| condition()) {
            return true;
        }
        if start.elapsed() > patience {
            return false;
        }
        // The other side may be waiting for this core.
        thread::yield_now();
    }
}
