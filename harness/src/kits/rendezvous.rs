//! Bounded waiting on the host, for what a running kernel, a callback or another thread does.

use crate::{
    base::trace::{self, Note},
    cl::ClResult,
};
use std::{
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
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

/// Like [`poll`], for a long wait: it sleeps in between, to leave the processor to the driver.
pub fn eventually(patience: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    let mut holds = condition();
    while !holds && start.elapsed() <= patience {
        thread::sleep(Duration::from_micros(100) + start.elapsed() / 8);
        holds = condition();
    }
    trace::note(Note::Awaited(start.elapsed()));
    holds
}

/// Gives the driver time to do what it must not. Unlike a plain sleep, a reproducer repeats it.
pub fn pause(time: Duration) {
    trace::note(Note::Pause(time));
    thread::sleep(time);
}

/// Makes a call on another thread, and abandons it there if it takes longer than `patience`.
pub fn bounded<R: Send + 'static>(
    patience: Duration,
    call: impl FnOnce() -> R + Send + 'static,
) -> Option<R> {
    let (sender, result) = mpsc::channel();
    thread::spawn(move || drop(sender.send(call())));
    result.recv_timeout(patience).ok()
}

/// Makes a `call` that must block until `release`, which another thread makes after `delay`. Also says whether
/// it did block that long.
pub fn blocks_until<R>(
    delay: Duration,
    release: impl FnOnce() -> ClResult<()> + Send,
    call: impl FnOnce() -> R,
) -> ClResult<(R, bool)> {
    let is_released = AtomicBool::new(false);
    trace::note(Note::MustBlock(delay));
    thread::scope(|scope| {
        let releaser = scope.spawn(|| {
            thread::sleep(delay);
            is_released.store(true, Ordering::SeqCst);
            release()
        });
        let returned = (call(), is_released.load(Ordering::SeqCst));
        trace::note(Note::Unblocked { waited: returned.1 });
        releaser.join().expect("setting an event does not panic").map(|()| returned)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_waits_for_its_release_has_blocked() {
        let (sender, released) = mpsc::channel();
        let release = move || {
            sender.send(7).unwrap();
            Ok(())
        };
        assert_eq!(blocks_until(Duration::ZERO, release, || released.recv()).unwrap(), (Ok(7), true));
    }
}
