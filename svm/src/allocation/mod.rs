//! `clSVMAlloc`, `clSVMFree`, and what a device claims about them.

mod claims;
mod lifetime;
mod shapes;

pub fn register(suite: &mut harness::prelude::Suite) {
    claims::register(suite);
    shapes::register(suite);
    lifetime::register(suite);
}
