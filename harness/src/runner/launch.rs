//! From the options of a run to the way to start its workers.

use super::{Launcher, Options, devices};
use crate::device::DeviceId;
use anyhow::{Context, Result};
use std::path::Path;

impl Options {
    /// Finds the device, and says how to start `program` as a worker on it.
    pub fn launcher(&self, program: &Path) -> Result<(Launcher, DeviceId)> {
        let verbose = self.verbose || self.settings.print_source;
        let launcher = Launcher { verbose, ..Launcher::new(program.into(), self.settings.clone()) };
        if self.settings.atomics.host {
            let [name, version, platform] = ["host threads", "no OpenCL", "none"].map(String::from);
            return Ok((launcher, DeviceId { name, version, platform, ..DeviceId::default() }));
        }
        let found = devices::find(self.device.as_deref())?;
        let (at, pins) = (found.device.at, self.known.pins(&found.device.id)?);
        let launcher = Launcher { vendors: found.vendors, pins, ..launcher };
        // Some drivers name a device after the target that they generate code for.
        let pinned = if launcher.pins.is_empty() { vec![found.device] } else { devices::seen_by(&launcher)? };
        let device = pinned.into_iter().find(|device| device.at == at);
        let device = device.context("the device is gone under the baseline's pins.txt")?;
        Ok((Launcher { device: Some(at), ..launcher }, device.id))
    }
}
