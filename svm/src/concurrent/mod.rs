//! The host and running kernels in the same memory at the same time.

mod bytes;
mod hand_off;
mod hash_table;
mod overlap;
mod protocol;
mod search;

use crate::place::Api;
use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    register_for(suite, Api::Svm);
    bytes::register_kernels(suite);
    search::register(suite);
}

/// The tests that SVM and USM share.
pub fn register_for(suite: &mut Suite, api: Api) {
    bytes::register(suite, api);
    hand_off::register(suite, api);
    hash_table::register(suite, api);
}
