//! `test_synchronization`: barriers, collectives, the memory model, events and queues.

mod barrier;

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(suite: &mut Suite) {
    barrier::register(suite);
}

fn main() -> ExitCode {
    harness::main("synchronization", register)
}
