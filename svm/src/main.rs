//! `test_svm`: shared virtual memory, unified shared memory and device addresses. `docs/areas/svm.md` lists the tests.

mod allocation;
mod buffers;
mod commands;
mod concurrent;
mod device_address;
mod errors;
mod latitude;
mod place;
mod pointers;
mod probe;
mod rig;
mod usm;

use harness::prelude::Suite;
use std::process::ExitCode;

/// The clause of the runtime chapter that describes every SVM call.
const SVM_CALLS: &str = "OpenCL_API#_svm_sharing_granularity_coarse_and_fine_grained_sharing";
/// The clause of the architecture chapter that says what sharing means.
const SVM_MODEL: &str = "OpenCL_API#shared-virtual-memory";

fn register(suite: &mut Suite) {
    allocation::register(suite);
    buffers::register(suite);
    commands::register(suite);
    pointers::register(suite);
    concurrent::register(suite);
    errors::register(suite);
    usm::register(suite);
    device_address::register(suite);
}

fn main() -> ExitCode {
    harness::main("svm", register)
}
