//! Buffers and their commands.

mod command_errors;
pub mod create;
mod described;
mod far;
pub mod flags;
mod large;
mod lifetime;
mod linear;
mod map;
mod rect;
mod restricted;
mod sub;
mod typed;
mod value_errors;

use harness::prelude::*;

pub fn register(suite: &mut Suite) {
    create::register(suite);
    sub::register(suite);
    linear::register(suite);
    rect::register(suite);
    map::register(suite);
    lifetime::register(suite);
    large::register(suite);
    far::register(suite);
    command_errors::register(suite);
    value_errors::register(suite);
    described::register(suite);
    restricted::register(suite);
    typed::register(suite);
}

/// The tests that declare [`bytes_unit`] share one program.
pub const BYTES_FAMILY: &str = "buffer_bytes";

/// A kernel of one work-item per byte, which takes `to`, `from` and `salt` and computes [`stirred`].
pub fn bytes_unit() -> Unit {
    Unit::new(include_str!("bytes.cl"))
}

/// Steps with different salts do not commute, so the result shows their order.
pub fn stirred(from: &[u8], salt: u8) -> Vec<u8> {
    from.iter().map(|byte| byte.wrapping_mul(5).wrapping_add(salt)).collect()
}

/// One work-item per byte, in one local size, since some drivers compile anew for each.
pub fn bytes_range(len: usize) -> Range {
    Range::groups(len, 1)
}
