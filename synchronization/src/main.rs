//! `test_synchronization`: barriers, collectives, the memory model, events and queues.

mod async_copy;
mod barrier;
mod collective;
mod command_buffer;
mod event;
mod generated;
mod litmus;
mod pipe;

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(suite: &mut Suite) {
    barrier::register(suite);
    collective::register(suite);
    async_copy::register(suite);
    generated::register(suite);
    litmus::register(suite);
    event::register(suite);
    command_buffer::register(suite);
    pipe::register(suite);
}

fn main() -> ExitCode {
    harness::main_with("synchronization", register, generated::Tools::run)
}
