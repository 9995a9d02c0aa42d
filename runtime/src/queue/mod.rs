//! Streams of commands: several queues, dependencies through memory, contexts, and the host beside a kernel.

mod context;
mod create;
mod device;
mod hints;
mod platform_atomics;
mod progress;
mod streams;
pub mod timers;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    streams::register(suite);
    context::register(suite);
    platform_atomics::register(suite);
    create::register(suite);
    timers::register(suite);
    device::register(suite);
    hints::register(suite);
    progress::register(suite);
}
