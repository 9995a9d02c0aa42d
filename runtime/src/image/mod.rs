//! Images: their commands, their use in kernels, and sampling.

mod access;
mod conversion;
mod create_errors;
mod described;
mod errors;
mod filter;
mod form;
mod formats;
mod immutable;
mod line_buffer;
mod outside;
mod over_buffer;
mod overloads;
pub mod picture;
mod pitches;
mod queries;
mod restricted;
mod sampler;
mod sampler_object;
mod shape;
mod sizes;
mod sum;
mod texel;
mod transfer;
mod view;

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
    create_errors::register(suite);
    described::register(suite);
    filter::register(suite);
    immutable::register(suite);
    overloads::register(suite);
    restricted::register(suite);
    sum::register(suite);
    sizes::register(suite);
    view::register(suite);
}
