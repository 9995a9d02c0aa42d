//! The tests of a worker's area, and the devices of its loader.

use super::Line;
use crate::{
    cl::{
        ClResult, Device, Info, Platform,
        consts::{CL_DEVICE_TYPE, CL_PLATFORM_NAME},
        library,
    },
    results::TestInfo,
    runner::protocol::{Aside, DeviceRef, FoundDevice, ListedCase, ListedTest, Reply, Survey},
    suite::{registry::Family, wimpy::smoke_of},
};
use anyhow::{Context, Result};

pub(super) fn list(area: &str, test: &dyn Family, wimpy: bool, smoke: bool) -> ListedTest {
    let meta = test.meta();
    let in_mode = match (wimpy, smoke) {
        (false, _) => vec![true; test.case_count()],
        (true, false) => test.wimpy(),
        (true, true) => smoke_of(test),
    };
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
    Ok(Platform::all()?.into_iter().enumerate().flat_map(devices_of).flatten().collect())
}

/// Each device of a platform, or why it cannot be listed. What is broken must not hide the rest.
fn devices_of((number, platform): (usize, Platform)) -> Vec<ClResult<FoundDevice>> {
    let describe = |(index, device): (usize, Device)| {
        let (kind, id) = (device.info(CL_DEVICE_TYPE)?, device.id()?);
        let highlights = device.caps().map_or_else(|error| vec![format!("{error:#}")], |c| c.highlights());
        Ok(FoundDevice { at: DeviceRef(number, index), kind, id, highlights })
    };
    match platform.devices() {
        Ok(devices) => devices.into_iter().enumerate().map(describe).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// Gives the devices, after telling of the platforms and of which of them come from each of `libraries`.
pub(super) fn survey(libraries: &[String], line: &Line) -> Reply {
    let all = match Platform::all() {
        Ok(all) => all,
        Err(error) => return Reply::Error(format!("{error:#}")),
    };
    let (mut devices, mut platforms) = (Vec::new(), Vec::new());
    for (number, &platform) in all.iter().enumerate() {
        let name = platform.info_string(CL_PLATFORM_NAME).unwrap_or_else(|_| format!("number {number}"));
        let found = devices_of((number, platform));
        let error = found.iter().find_map(|device| device.as_ref().err()).map(ToString::to_string);
        platforms.push((name.trim().into(), error));
        devices.extend(found.into_iter().flatten());
    }
    let shown = |own: Vec<Platform>| (0..all.len()).filter(|&number| own.contains(&all[number])).collect();
    let libraries = libraries.iter().map(|name| library::platforms_of(name).map(shown)).collect();
    line.send(&Aside::Survey(Survey { platforms, libraries }));
    Reply::Devices(devices)
}

pub(super) fn try_driver(name: &str) -> Reply {
    library::flaw_of(name).map_or(Reply::Ready, |flaw| Reply::Error(format!("{flaw:#}")))
}
