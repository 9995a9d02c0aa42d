//! The commands on SVM and USM, used rightly.

pub mod call;
mod chain;
mod copy;
mod events;
mod fill;
mod free;
mod guard_page;
mod large;
pub mod map;
mod migrate;
pub mod scene;
mod sequences;

use crate::place::Api;
use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    register_for(suite, Api::Svm);
    map::register(suite);
    migrate::register(suite);
    free::register(suite);
    events::register_empty(suite);
    chain::register(suite);
}

/// The tests that SVM and USM share.
pub fn register_for(suite: &mut Suite, api: Api) {
    copy::register(suite, api);
    fill::register(suite, api);
    large::register(suite, api);
    guard_page::register(suite, api);
    events::register(suite, api);
    sequences::register(suite, api);
}
