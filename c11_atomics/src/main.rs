//! `test_c11_atomics`. `docs/atomics.md` describes the tests.

// What a case is, its source, and the calls that it makes.
mod case;
mod kernel;
mod op;
mod script;
mod types;

// Running and judging it.
mod host;
mod launch;
mod oracle;

// The tests.
mod matrix;

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(suite: &mut Suite) {
    matrix::register(suite);
}

fn main() -> ExitCode {
    harness::main("c11_atomics", register)
}
