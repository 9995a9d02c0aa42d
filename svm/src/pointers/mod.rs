//! Pointers that mean the same on the host and in a kernel.

mod arguments;
pub mod block;
pub mod indirect;
mod lists;
pub mod passing;
pub mod values;

use crate::place::Api;
use block::Family;
use harness::prelude::*;

pub fn register(suite: &mut Suite) {
    register_for(suite, Api::Svm);
    arguments::register_late(suite);
    indirect::register_system(suite);
    lists::register(suite);
}

pub fn register_usm(suite: &mut Suite) {
    register_for(suite, Api::Usm);
    lists::register_usm(suite);
}

fn register_for(suite: &mut Suite, api: Api) {
    passing::register(suite, Family::Pointers(api));
    arguments::register(suite, api);
    indirect::register(suite, Family::Pointers(api));
}

/// Pointers stored in memory have one layout only if both sides agree on their size.
pub fn stored_pointers() -> Need {
    Need::that("addresses as wide as the host's", |caps| caps.address_bits == usize::BITS)
}
