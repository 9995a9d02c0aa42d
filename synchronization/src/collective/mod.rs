//! The collective functions of work-groups and sub-groups.

mod active;
mod functions;
mod mixed;
mod model;
mod progress;
mod queries;
mod sub_group_barrier;
pub mod teams;
mod vectors;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    functions::register(suite);
    mixed::register(suite);
    sub_group_barrier::register(suite);
    queries::register(suite);
    active::register(suite);
    vectors::register(suite);
    progress::register(suite);
}
