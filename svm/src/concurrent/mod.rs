//! The host and running kernels in the same memory at the same time.

mod bytes;
mod hand_off;
mod hash_table;
mod overlap;
mod protocol;
mod search;

pub fn register(suite: &mut harness::prelude::Suite) {
    bytes::register(suite);
    search::register(suite);
    hand_off::register(suite);
    hash_table::register(suite);
}
