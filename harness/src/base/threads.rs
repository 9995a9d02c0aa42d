//! Host threads that start together.

use super::{
    outcome::ERROR_OF_THE_SUITE,
    trace::{self, Note},
};
use anyhow::Result;
use std::{
    any::Any,
    fmt,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};
use threadpool::ThreadPool;

/// Running host threads. Dropping this waits for them, so their work must be bounded.
pub struct HostThreads<R> {
    pool: ThreadPool,
    results: mpsc::Receiver<(usize, thread::Result<R>)>,
}

impl<R: Send + 'static> HostThreads<R> {
    /// Calls `work(index)` on `count` threads. None begins before all exist.
    pub fn start(count: usize, work: impl Fn(usize) -> R + Send + Sync + 'static) -> Self {
        trace::note(Note::Racing);
        // A pool of exactly `count`: no thread can take a second job while the first waits for the others.
        let pool = ThreadPool::new(count.max(1));
        let (sender, results) = mpsc::channel();
        let shared = Arc::new((work, AtomicUsize::new(0)));
        for index in 0..count {
            let (shared, sender) = (shared.clone(), sender.clone());
            pool.execute(move || {
                let (work, arrived) = &*shared;
                // Spinning, because a blocking barrier wakes its threads one after another.
                arrived.fetch_add(1, Ordering::Relaxed);
                while arrived.load(Ordering::Relaxed) < count {
                    thread::yield_now();
                }
                let _ = sender.send((index, panic::catch_unwind(AssertUnwindSafe(|| work(index)))));
            });
        }
        Self { pool, results }
    }

    /// Every thread's result, by index. A panic in any is an error.
    pub fn join(self) -> Result<Vec<R>> {
        let mut results = Vec::from_iter(&self.results);
        results.sort_by_key(|&(index, _)| index);
        let report = |index, panic: Box<dyn Any + Send>| {
            Panicked(format!("host thread {index} panicked: {}", panic_text(&*panic))).into()
        };
        results.into_iter().map(|(index, result)| result.map_err(|panic| report(index, panic))).collect()
    }
}

impl<R> Drop for HostThreads<R> {
    fn drop(&mut self) {
        self.pool.join();
    }
}

/// A caught panic, as an error.
#[derive(Debug)]
pub(crate) struct Panicked(pub String);

impl fmt::Display for Panicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{ERROR_OF_THE_SUITE} {}", self.0)
    }
}

impl std::error::Error for Panicked {}

/// The message of a caught panic.
pub(crate) fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let owned = || panic.downcast_ref::<String>().map(String::as_str);
    panic.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("no message")
}

/// Locks a mutex even if a thread has panicked under it: that panic is reported where it happened.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_threads_are_alive_at_once() {
        let meeting = std::sync::Barrier::new(5);
        let threads = HostThreads::start(5, move |index| {
            meeting.wait();
            index * 2
        });
        assert_eq!(threads.join().unwrap(), [0, 2, 4, 6, 8]);
    }

    #[test]
    fn a_panic_is_reported() {
        let error = HostThreads::start(3, |index| assert!(index != 1, "boom")).join().unwrap_err();
        assert!(error.to_string().contains("thread 1 panicked: boom"), "{error}");
    }
}
