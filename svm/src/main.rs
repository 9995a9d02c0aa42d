//! `test_svm`.

use harness::prelude::Suite;
use std::process::ExitCode;

fn register(_: &mut Suite) {}

fn main() -> ExitCode {
    harness::main("svm", register)
}
