//! The tests of a worker's area, and the devices of its loader.

use crate::{
    cl::{Device, Info, Platform, consts::CL_DEVICE_TYPE},
    results::TestInfo,
    runner::protocol::{DeviceRef, FoundDevice, ListedCase, ListedTest},
    suite::registry::Family,
};
use anyhow::{Context, Result};

pub(super) fn list(area: &str, test: &dyn Family, wimpy: bool) -> ListedTest {
    let meta = test.meta();
    let in_mode = if wimpy { test.wimpy() } else { vec![true; test.case_count()] };
    let case = |(index, in_mode)| ListedCase { suffix: test.suffix(index), cost: test.cost(index), in_mode };
    let (name, description) = (meta.name.clone(), meta.description.clone());
    ListedTest {
        info: TestInfo { area: area.into(), name, description, spec: meta.spec.into() },
        timeout: meta.timeout,
        also_checks: meta.also_checks.iter().map(|&clause| clause.into()).collect(),
        cases: in_mode.into_iter().enumerate().map(case).collect(),
    }
}

pub(super) fn device_at(DeviceRef(platform, device): DeviceRef) -> Result<Device> {
    let devices = Platform::all()?.get(platform).context("the platform is gone")?.devices()?;
    devices.get(device).copied().context("the device is gone")
}

pub(super) fn find_devices() -> Result<Vec<FoundDevice>> {
    let mut found = Vec::new();
    for (platform_index, platform) in Platform::all()?.into_iter().enumerate() {
        for (index, device) in platform.devices()?.into_iter().enumerate() {
            // A device whose claims cannot be read must not hide the others.
            let highlights =
                device.caps().map_or_else(|error| vec![format!("{error:#}")], |c| c.highlights());
            let (at, kind) = (DeviceRef(platform_index, index), device.info(CL_DEVICE_TYPE)?);
            found.push(FoundDevice { at, kind, id: device.id()?, highlights });
        }
    }
    Ok(found)
}
