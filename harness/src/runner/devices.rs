//! Finding devices, and what `--device` means.
//!
//! The system's drivers come first, then each driver under `drivers/` in [`sys::home`]. Those are loaded one
//! to a process, since two builds of one driver, or of LLVM, do not survive sharing one.

use crate::{
    base::{Settings, sys},
    cl::consts::*,
    runner::{
        Launcher,
        protocol::{FoundDevice, Reply, Request},
    },
};
use anyhow::{Context, Result, bail};
use std::{env, fs, path::PathBuf};

/// A device, with its names.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Such as `gpu0`.
    pub name: String,
    /// `P:D`, with platforms counted over all folders.
    pub index: String,
    /// Such as `1:gpu0`: counted within the platform, under each type that the device claims, as in the CTS.
    typed_indices: Vec<String>,
    pub vendors: Option<PathBuf>,
    pub device: FoundDevice,
}

impl Listed {
    pub fn line(&self) -> String {
        let id = &self.device.id;
        format!(
            "{:<7} {:<4} {} ({}, driver {})",
            self.name, self.index, id.name, id.platform, id.driver_version
        )
    }

    fn is_named(&self, spec: &str) -> bool {
        [&self.name, &self.index].into_iter().chain(&self.typed_indices).any(|n| n.eq_ignore_ascii_case(spec))
    }

    /// Spaces and dashes are alike, so that `pocl-7.1` needs no quotes.
    fn mentions(&self, part: &str) -> bool {
        let plain = |text: &str| text.to_lowercase().replace('-', " ");
        let id = &self.device.id;
        [&id.name, &id.platform, &id.platform_version].iter().any(|text| plain(text).contains(&plain(part)))
    }
}

const KINDS: [(&str, u64); 4] = [
    ("gpu", CL_DEVICE_TYPE_GPU),
    ("cpu", CL_DEVICE_TYPE_CPU),
    ("acc", CL_DEVICE_TYPE_ACCELERATOR),
    ("custom", CL_DEVICE_TYPE_CUSTOM),
];

/// A simulator claims several types. It is `other`, so that `gpu0` never picks it.
fn kind_name(kind: u64) -> &'static str {
    KINDS.iter().find(|&&(_, bit)| kind & !CL_DEVICE_TYPE_DEFAULT == bit).map_or("other", |&(name, _)| name)
}

/// Whether `spec` has the form `gpu0`, `0:1` or `0:gpu1`, and so is never part of a name.
fn is_position(spec: &str) -> bool {
    let form = r"(?i)^(\d+:|(\d+:)?(gpu|cpu|acc|custom|other))\d+$";
    regex::Regex::new(form).expect("a valid pattern").is_match(spec)
}

/// The folders of `.icd` files to look in; `None` is the loader's own choice.
fn vendor_folders() -> Vec<Option<PathBuf>> {
    let chosen = ["OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_DYLIB_PATH"]
        .into_iter()
        .any(|name| env::var_os(name).is_some());
    let installed = sys::home().filter(|_| !chosen).and_then(|home| fs::read_dir(home.join("drivers")).ok());
    let folders =
        installed.into_iter().flatten().flatten().map(|entry| entry.path().join("etc/OpenCL/vendors"));
    let mut folders = Vec::from_iter(folders.filter(|folder| folder.is_dir()).map(Some).chain([None]));
    folders.sort();
    folders
}

/// The devices of one worker's loader.
pub(super) fn seen_by(launcher: &Launcher) -> Result<Vec<FoundDevice>> {
    match launcher.start()?.ask(&Request::Devices).context("cannot list the devices")? {
        Reply::Devices(found) => Ok(found),
        _ => bail!("a worker answered out of turn"),
    }
}

/// Lists devices, asking a worker per folder, until one is `enough`.
fn search(enough: impl Fn(&Listed) -> bool) -> Result<Vec<Listed>> {
    let mut listed: Vec<Listed> = Vec::new();
    let mut first_platform = 0;
    for vendors in vendor_folders() {
        let launcher =
            Launcher { vendors: vendors.clone(), ..Launcher::new(env::current_exe()?, Settings::default()) };
        let found = seen_by(&launcher)?;
        let platforms = found.last().map_or(0, |device| device.at.0 + 1);
        for device in &found {
            let (kind, platform) = (kind_name(device.kind), first_platform + device.at.0);
            let number = listed.iter().filter(|other| kind_name(other.device.kind) == kind).count();
            let before = found.iter().filter(|other| other.at.0 == device.at.0 && other.at.1 < device.at.1);
            let typed = KINDS.iter().filter(|(_, bit)| device.kind & bit != 0).map(|(name, bit)| {
                format!("{platform}:{name}{}", before.clone().filter(|other| other.kind & bit != 0).count())
            });
            listed.push(Listed {
                name: format!("{kind}{number}"),
                index: format!("{platform}:{}", device.at.1),
                typed_indices: typed.collect(),
                vendors: vendors.clone(),
                device: device.clone(),
            });
        }
        first_platform += platforms;
        if listed.iter().any(&enough) {
            break;
        }
    }
    if listed.is_empty() {
        bail!(
            "no OpenCL platform has a device; install a driver (`cargo xtask run-all --install` does), \
             or correct OCL_ICD_VENDORS"
        );
    }
    Ok(listed)
}

/// Every device. The running program must call [`crate::runner::serve_if_asked`] first thing.
pub fn all() -> Result<Vec<Listed>> {
    search(|_| false)
}

/// The one device that `spec` names; without one, the first.
pub fn find(spec: Option<&str>) -> Result<Listed> {
    match spec.map(str::trim) {
        Some(spec) => choose(search(|device| device.is_named(spec))?, spec),
        None => Ok(search(|_| true)?.remove(0)),
    }
}

fn choose(devices: Vec<Listed>, spec: &str) -> Result<Listed> {
    let fits =
        |device: &&Listed| if is_position(spec) { device.is_named(spec) } else { device.mentions(spec) };
    let problem = match Vec::from_iter(devices.iter().filter(fits))[..] {
        [device] => return Ok(device.clone()),
        [] => "matches no device",
        _ => "matches several devices",
    };
    let lines = String::from_iter(devices.iter().map(|device| format!("\n  {}", device.line())));
    bail!("--device {spec} {problem}; name one of these by its first or second column:{lines}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{device::DeviceId, runner::protocol::DeviceRef};

    #[test]
    fn a_spec_names_one_device_or_is_an_error() {
        let device = |n: usize, name: &str, version: &str| {
            let id = DeviceId { name: name.into(), platform_version: version.into(), ..DeviceId::default() };
            let device =
                FoundDevice { at: DeviceRef(0, 0), kind: CL_DEVICE_TYPE_CPU, id, highlights: Vec::new() };
            let (name, index, typed_indices) =
                (format!("cpu{n}"), format!("{n}:0"), vec![format!("{n}:cpu0")]);
            Listed { name, index, typed_indices, vendors: None, device }
        };
        let devices = vec![device(0, "not a gpu0", "OpenCL 3.0 X 3.1"), device(1, "b", "OpenCL 3.0 X 7.1")];
        let chosen = |spec| choose(devices.clone(), spec).map_or_else(|error| error.to_string(), |d| d.name);
        assert_eq!([chosen("CPU1"), chosen("1:0"), chosen("1:cpu0"), chosen("x-7.1")], ["cpu1"; 4]);
        assert!(chosen("gpu0").contains("matches no device"));
        assert!(chosen("opencl").contains("several") && chosen("opencl").contains("cpu1"));
    }

    #[test]
    fn a_device_of_every_type_is_no_gpu() {
        assert_eq!(kind_name(CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT), "gpu");
        assert_eq!(kind_name(CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU), "other");
    }
}
