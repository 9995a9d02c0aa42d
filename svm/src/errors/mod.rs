//! Calls that the driver must refuse.

mod alloc;
mod kernel;
mod operands;
mod unsupported;
mod wait_lists;

use crate::place::Api;
use harness::prelude::*;

pub fn register(suite: &mut Suite) {
    alloc::register(suite);
    register_for(suite, Api::Svm);
    unsupported::register(suite);
}

/// The tests that SVM and USM share.
pub fn register_for(suite: &mut Suite, api: Api) {
    operands::register(suite, api);
    wait_lists::register(suite, api);
    kernel::register(suite, api);
}
