//! `test_c11_atomics`.

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(_: &mut Suite) {}

fn main() -> ExitCode {
    harness::main("c11_atomics", register)
}
