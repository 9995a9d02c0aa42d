//! The names of a device and its driver.

use serde::{Deserialize, Serialize};

/// What identifies a device and its driver.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceId {
    pub name: String,
    pub version: String,
    pub driver_version: String,
    pub platform: String,
    pub platform_version: String,
}

impl DeviceId {
    /// The platform's name and the driver's version, which a baseline belongs to.
    pub fn driver(&self) -> String {
        format!("{} {}", self.platform, self.driver_version)
    }
}
