//! The `clEnqueueSVM…` commands, used rightly.

mod chain;
mod copy;
mod events;
mod fill;
mod free;
mod large;
pub mod map;
mod migrate;
pub mod scene;
mod sequences;

pub fn register(suite: &mut harness::prelude::Suite) {
    copy::register(suite);
    fill::register(suite);
    large::register(suite);
    map::register(suite);
    migrate::register(suite);
    free::register(suite);
    events::register(suite);
    chain::register(suite);
    sequences::register(suite);
}
