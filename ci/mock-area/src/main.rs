//! `test_mock`: an area whose cases misbehave on purpose. The tests beside it run it as a user would.

mod device;
mod findings;
mod host;

use std::process::ExitCode;

fn main() -> ExitCode {
    harness::main("mock", |suite| {
        host::register(suite);
        findings::register(suite);
        device::register(suite);
    })
}
