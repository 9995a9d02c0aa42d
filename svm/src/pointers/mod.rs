//! Pointers that mean the same on the host and in a kernel.

mod arguments;
mod indirect;
mod lists;
mod passing;

use harness::prelude::*;

pub fn register(suite: &mut Suite) {
    passing::register(suite);
    arguments::register(suite);
    indirect::register(suite);
    lists::register(suite);
}

/// Pointers stored in memory have one layout only if both sides agree on their size.
fn stored_pointers() -> Need {
    Need::that("addresses as wide as the host's", |caps| caps.address_bits == usize::BITS)
}
