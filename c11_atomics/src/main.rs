//! `test_c11_atomics`. `docs/areas/atomics.md` describes the tests.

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
mod compare_loop;
mod contention;
mod endurance;
mod fence;
mod inclusive;
mod indexed;
mod legacy;
mod matrix;
mod uniform;
mod usm;
mod var_init;

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(suite: &mut Suite) {
    matrix::register(suite);
    fence::register(suite);
    inclusive::register(suite);
    var_init::register(suite);
    compare_loop::register(suite);
    contention::register(suite);
    uniform::register(suite);
    endurance::register(suite);
    legacy::register(suite);
    indexed::register(suite);
    usm::register(suite);
}

fn main() -> ExitCode {
    harness::main("c11_atomics", register)
}
