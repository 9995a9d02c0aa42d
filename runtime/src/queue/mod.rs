//! Streams of commands: several queues, dependencies through memory, contexts, and the host beside a kernel.

mod context;
mod platform_atomics;
mod streams;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    streams::register(suite);
    context::register(suite);
    platform_atomics::register(suite);
}
