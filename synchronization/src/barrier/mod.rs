//! Work-group barriers.

mod algorithms;
mod catalogue;
mod cxx;
mod fences;
pub mod flags;
pub mod forms;
pub mod geometry;
mod image;
mod mem_fence;
pub mod numbers;
mod ring;
mod unfenced;

use harness::prelude::Suite;

pub const CLAUSE: &str = "OpenCL_C#synchronization-functions";

/// The deadline of a small kernel that a faulty compiler may turn into an endless loop.
pub const HANG_SECONDS: u64 = 20;

pub fn register(suite: &mut Suite) {
    fences::register(suite);
    unfenced::register(suite);
    image::register(suite);
    ring::register(suite);
    cxx::register(suite);
    catalogue::register(suite);
    algorithms::register(suite);
    mem_fence::register(suite);
}
