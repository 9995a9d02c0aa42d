//! `test_mock`: an area whose cases misbehave on purpose. The tests beside it run it as a user would.

mod device;
mod findings;
mod host;
mod shapes;

use std::process::ExitCode;

fn main() -> ExitCode {
    harness::main("mock", |suite| {
        host::register(suite);
        findings::register(suite);
        shapes::register(suite);
        device::register(suite);
    })
}
