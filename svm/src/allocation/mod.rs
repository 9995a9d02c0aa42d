//! `clSVMAlloc`, `clSVMFree`, and what a device claims about them.

mod claims;
pub mod lifetime;
pub mod shapes;

pub fn register(suite: &mut harness::prelude::Suite) {
    claims::register(suite);
    shapes::register(suite);
    lifetime::register(suite, crate::place::Api::Svm);
}
