//! `cl_intel_unified_shared_memory`: the tests that are its own, and its declaration of those that it shares with SVM.

mod alloc;
mod atomics;
mod claims;
mod errors;
mod free;
pub mod hints;
mod info;
mod kernels;

use crate::place::Api;
use harness::prelude::Suite;

macro_rules! clauses {
    ($($name:ident = $anchor:literal;)*) => {$(
        pub const $name: &str = concat!("cl_intel_unified_shared_memory#", $anchor);
    )*};
}

clauses! {
    ENUMS = "_new_api_enums";
    CLAIMS = "_section_4_2_querying_devices";
    KINDS = "_new_section_5_x_unified_shared_memory";
    ALLOCATING = "_allocating_and_freeing_unified_shared_memory";
    FREEING = "_freeing_allocations";
    QUERIES = "_unified_shared_memory_queries";
    KERNELS = "_using_unified_shared_memory_with_kernels";
    COMMANDS = "_filling_and_copying_unified_shared_memory";
    HINTS = "_unified_shared_memory_hints";
}

pub fn register(suite: &mut Suite) {
    claims::register(suite);
    alloc::register(suite);
    info::register(suite);
    crate::allocation::lifetime::register(suite, Api::Usm);
    free::register(suite);
    crate::commands::register_for(suite, Api::Usm);
    hints::register(suite);
    crate::pointers::register_usm(suite);
    kernels::register(suite);
    atomics::register(suite);
    crate::concurrent::register_for(suite, Api::Usm);
    crate::errors::register_for(suite, Api::Usm);
    errors::register(suite);
}
