//! The language itself: operators, vectors, sizes, macros and statements.

mod alignment;
mod casts;
mod components;
mod constants;
mod constructs;
mod literals;
mod macros;
mod operators;
mod sheet;
mod signature;
mod sizes;
mod transfer;

use harness::prelude::*;

/// The widths of true vectors.
const VECTORS: [usize; 5] = [2, 3, 4, 8, 16];
/// The names of the components after `.s`.
const DIGITS: &str = "0123456789abcdef";

params! { struct Typed { ty: ScalarTy, width: usize = VectorTy::WIDTHS } }
params! { struct Vector { ty: ScalarTy, width: usize = VECTORS } }

/// No float of such bytes is a NaN or denormal, which a move may change.
pub fn plain(byte: u8) -> u8 {
    byte & !0x40 | 0x10
}

pub fn register(suite: &mut Suite) {
    operators::register(suite);
    literals::register(suite);
    components::register(suite);
    transfer::register(suite);
    casts::register(suite);
    sizes::register(suite);
    alignment::register(suite);
    signature::register(suite);
    constants::register(suite);
    macros::register(suite);
    constructs::register(suite);
}
