//! Events and queues.

// What the tests share.
mod calls;
mod command;
mod hold;
mod job;
mod rig;
mod side;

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
