//! What a device claims, and what a case needs of it. Nothing here calls OpenCL.

mod caps;
mod compiler;
mod id;
mod need;
mod probe;
mod types;

pub use caps::{Caps, Version};
pub use id::DeviceId;
pub use need::{Features, Need};
pub use probe::{Probe, Query};
pub use types::INT64_ATOMICS;
