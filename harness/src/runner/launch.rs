//! From the options of a run to the way to start its workers.

use super::{Launcher, Options, devices, pins};
use crate::{
    device::DeviceId,
    results::{Conditions, Pins, report::folder},
};
use anyhow::{Context, Result};
use std::path::Path;

impl Options {
    /// Finds the device, and says how to start `program` as a worker on it.
    pub fn launcher(&self, program: &Path) -> Result<(Launcher, DeviceId)> {
        crate::base::wrong_objects::want(self.wants_wrong_objects());
        let verbose = self.verbose || self.settings.print_source || self.settings.trace;
        let launcher = Launcher { verbose, ..Launcher::new(program.into(), self.settings.clone()) };
        if self.settings.atomics.host {
            let [name, version, platform] = ["host threads", "no OpenCL", "none"].map(String::from);
            return Ok((launcher, DeviceId { name, version, platform, ..DeviceId::default() }));
        }
        let found = devices::find(self.device.as_deref())?;
        let (at, launcher) = (found.device.at, Launcher { vendors: found.vendors, ..launcher });
        pins::set(self.pins(&found.device.id)?);
        // Some drivers name a device after the target that they generate code for.
        let pinned =
            if launcher.pins().is_empty() { vec![found.device] } else { devices::seen_by(&launcher)? };
        let device = pinned.into_iter().find(|device| device.at == at);
        let device = device.context("the device is gone under the baseline's pins.txt")?;
        Ok((Launcher { device: Some(at), ..launcher }, device.id))
    }

    /// A run of the first release knew no pins, and is finished as it began.
    fn pins(&self, device: &DeviceId) -> Result<Pins> {
        let resumed = self.out.as_deref().filter(|_| self.resume).map(folder::stored).transpose()?.flatten();
        if resumed.is_some_and(|stored| stored.conditions == Conditions::default()) {
            return Ok(Pins::new());
        }
        self.known.pins(device)
    }
}
