//! `test_runtime`: launches, buffers, images, programs, and a device's claims.

mod buffer;
mod builtin;
mod call;
mod child;
mod claims;
mod destructors;
mod generated;
mod generic;
mod guard_page;
mod identity;
mod image;
mod kernel;
mod language;
mod limit;
mod object;
mod partition;
mod printf;
mod profiling;
mod program;
mod queue;
mod table;
mod work_item;

use harness::{
    base::{CompilationMode, Settings},
    prelude::Suite,
};
use std::process::ExitCode;

fn register(suite: &mut Suite) {
    work_item::register(suite);
    buffer::register(suite);
    image::register(suite);
    program::register(suite);
    partition::register(suite);
    kernel::register(suite);
    child::register(suite);
    queue::register(suite);
    printf::register(suite);
    claims::register(suite);
    object::register(suite);
    limit::register(suite);
    identity::register(suite);
    language::register(suite);
    generic::register(suite);
    builtin::register(suite);
    profiling::register(suite);
    guard_page::register(suite);
    generated::register(suite);
}

fn main() -> ExitCode {
    harness::main_with("runtime", register, generated::Tools::run)
}

/// Whether the driver is given the source of units, rather than what another compiler makes of it.
fn is_online(settings: &Settings) -> bool {
    settings.compilation.compilation_mode == CompilationMode::Online
}
