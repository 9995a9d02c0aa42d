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

use harness::{
    device::Version,
    prelude::{Need, Suite},
};
use std::panic::RefUnwindSafe;

pub const CLAUSE: &str = "OpenCL_C#synchronization-functions";

/// The deadline of a small kernel that a faulty compiler may turn into an endless loop.
pub const HANG_SECONDS: u64 = 20;

/// The first version that lets a barrier's flags be a variable, and lets items run a loop with barriers for
/// different numbers of rounds.
pub const FREER_BARRIERS: Version = Version(3, 0);

/// For a kernel that, if `uses_them`, may hang or crash a correct driver from before [`FREER_BARRIERS`].
pub fn freer_barriers(uses_them: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Need {
    Need::asking("the barrier rules of OpenCL 3.0", move |device| {
        Some(device.caps.version >= FREER_BARRIERS || !uses_them())
    })
    .condition()
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use harness::device::Caps;

    #[test]
    fn an_older_device_skips_only_the_kernels_that_use_the_freer_rules() {
        let runs = |version, uses| {
            freer_barriers(move || uses).unmet(&Caps { version, ..Caps::default() }).is_none()
        };
        assert!(!runs(Version(2, 2), true) && runs(Version(2, 2), false) && runs(Version(3, 0), true));
    }
}
