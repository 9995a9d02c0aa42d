//! Invalid calls. A case has a process of its own if a driver that lets its call through may corrupt its heap.
//! One that follows NULL dies at once, which harms no other case.

mod calls;
mod recording;
mod submission;
mod update;

use harness::prelude::*;

pub fn register(suite: &mut Suite) {
    calls::register(suite);
    recording::register(suite);
    submission::register(suite);
    update::register(suite);
}
