//! Command buffers, with their mutable dispatch and their multi-device extension.

// What the tests share.
mod argument;
mod chain;
mod grid;
mod operands;
mod rig;

// The tests.
mod capture;
mod command;
mod completion;
mod errors;
mod info;
mod kernel;
mod lifetime;
mod multi_device;
mod order;
mod reuse;
mod sync_point;
mod update;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    command::register(suite);
    kernel::register(suite);
    capture::register(suite);
    sync_point::register(suite);
    order::register(suite);
    completion::register(suite);
    reuse::register(suite);
    lifetime::register(suite);
    info::register(suite);
    update::register(suite);
    multi_device::register(suite);
    errors::register(suite);
}
