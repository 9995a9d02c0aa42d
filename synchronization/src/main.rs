//! `test_synchronization`: barriers, collectives, the memory model, events and queues.

mod barrier;
mod generated;

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(suite: &mut Suite) {
    barrier::register(suite);
    generated::register(suite);
}

fn main() -> ExitCode {
    harness::main_with("synchronization", register, generated::Tools::run)
}
