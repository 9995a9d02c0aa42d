//! Images: their commands, their use in kernels, and sampling.

mod access;
mod errors;
mod over_buffer;
mod picture;
mod sampler;
mod transfer;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    transfer::register(suite);
    access::register(suite);
    sampler::register(suite);
    over_buffer::register(suite);
    errors::register(suite);
}
