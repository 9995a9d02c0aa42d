//! From the options of a run to the way to start its workers.

use super::{Launcher, Options, devices};
use crate::device::DeviceId;
use anyhow::Result;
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
        Ok((Launcher { vendors: found.vendors, device: Some(found.device.at), ..launcher }, found.device.id))
    }
}
