//! Buffer objects whose storage is an SVM allocation.

mod image;
mod queries;
mod shared;

pub fn register(suite: &mut harness::prelude::Suite) {
    shared::register(suite);
    queries::register(suite);
    image::register(suite);
}
