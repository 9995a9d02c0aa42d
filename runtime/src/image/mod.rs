//! Images: their commands, their use in kernels, and sampling.

mod access;
mod conversion;
mod errors;
mod formats;
mod line_buffer;
mod outside;
mod over_buffer;
mod picture;
mod pitches;
mod queries;
mod sampler;
mod sampler_object;
mod shape;
mod texel;
mod transfer;

use harness::prelude::Suite;

pub fn register(suite: &mut Suite) {
    transfer::register(suite);
    access::register(suite);
    sampler::register(suite);
    over_buffer::register(suite);
    errors::register(suite);
    formats::register(suite);
    outside::register(suite);
    queries::register(suite);
    pitches::register(suite);
    line_buffer::register(suite);
    sampler_object::register(suite);
}
