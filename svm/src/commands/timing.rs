//! Pauses that give a faulty driver its chance. No verdict on a correct driver depends on their length.

use harness::{cl::ClResult, prelude::*};
use std::{thread, time::Duration};

/// Lets held commands run, should the driver wrongly allow it.
pub fn linger(queues: &[&Queue]) -> Result<()> {
    queues.iter().try_for_each(|queue| queue.flush())?;
    thread::sleep(Duration::from_millis(5));
    Ok(())
}

/// Makes a `blocking` call, which another thread ends a little later with `release`.
pub fn meanwhile<R>(
    release: impl FnOnce() -> ClResult<()> + Send,
    blocking: impl FnOnce() -> R,
) -> Result<R> {
    thread::scope(|scope| {
        let releaser = scope.spawn(|| {
            thread::sleep(Duration::from_millis(20));
            release()
        });
        let result = blocking();
        releaser.join().expect("setting an event does not panic")?;
        Ok(result)
    })
}
