//! Events and queues.

// What the tests share.
mod calls;
mod job;
mod mode;
mod rig;

// The tests.
mod callback;
mod errors;
mod failed;
mod graph;
mod lifetime;
mod link;
mod status;
mod threads;
mod wait;
mod wait_list;

use harness::prelude::Suite;
use std::time::Duration;

/// The bound on what must happen sooner or later.
const EVENTUALLY: Duration = Duration::from_secs(5);

pub fn register(suite: &mut Suite) {
    status::register(suite);
    wait::register(suite);
    wait_list::register(suite);
    link::register(suite);
    graph::register(suite);
    callback::register(suite);
    lifetime::register(suite);
    threads::register(suite);
    errors::register(suite);
    failed::register(suite);
}
