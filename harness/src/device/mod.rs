//! What a device claims, and what a case needs of it. Nothing here calls OpenCL.

mod caps;
mod id;
mod need;

pub use caps::{Caps, Version};
pub use id::DeviceId;
pub use need::Need;
