//! Finding devices, and what `--device` means.
//!
//! The system's drivers come first, then each driver under `drivers/` in [`sys::home`]. Those are loaded one
//! to a process, since two builds of one driver, or of LLVM, do not survive sharing one.
//!
//! When a driver shows no device, the others move up into its place. It may be the very driver under test, so a
//! device is refused wherever it could be standing in for another.

mod survey;
mod vendors;

pub use vendors::environment;

use crate::{
    base::lock,
    cl::consts::*,
    results::report::text::printable,
    runner::{
        Launcher,
        protocol::{FoundDevice, Reply, Request},
    },
};
use anyhow::{Context, Result, bail};
use std::{collections::BTreeSet, path::PathBuf, sync::Mutex, vec};
use survey::{Sight, Trouble, View};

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

/// The lines under an error. They hold what drivers say.
fn indented(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("\n  {}", printable(&line))).collect()
}

/// The devices of one worker's loader.
pub(super) fn seen_by(launcher: &Launcher) -> Result<Vec<FoundDevice>> {
    match launcher.start()?.ask(&Request::Devices).context("cannot list the devices")? {
        Reply::Devices(found) => Ok(found),
        _ => bail!("a worker answered out of turn"),
    }
}

/// The devices found so far, and what is amiss with their drivers.
#[derive(Default)]
struct Census {
    listed: Vec<Listed>,
    troubles: Vec<Trouble>,
    /// The first device of a driver that the user has named.
    asked_for: Option<usize>,
    /// Whether the system has drivers, and none of them shows a device.
    system_is_dark: bool,
    next_platform: usize,
    folders_left: vec::IntoIter<PathBuf>,
}

impl Census {
    fn of_the_system() -> Result<Self> {
        let mut census = Self { folders_left: vendors::installed().into_iter(), ..Self::default() };
        let sight = Sight::of_the_system()?;
        let platforms = sight.views.iter().map(View::platforms).sum();
        census.add(sight);
        census.system_is_dark = census.listed.is_empty() && !census.troubles.is_empty();
        if census.system_is_dark {
            // So that `0:0` is no other driver's.
            census.next_platform = usize::max(platforms, 1);
        }
        Ok(census)
    }

    fn add(&mut self, Sight { views, troubles }: Sight) {
        self.troubles.extend(troubles);
        for view in views {
            for device in &view.devices {
                if view.is_asked_for(device) {
                    self.asked_for.get_or_insert(self.listed.len());
                }
                self.listed.push(self.name(&view, device));
            }
            self.next_platform += view.devices.last().map_or(0, |device| device.at.0 + 1);
        }
    }

    fn name(&self, view: &View, device: &FoundDevice) -> Listed {
        let (kind, platform) = (kind_name(device.kind), self.next_platform + device.at.0);
        let number = self.listed.iter().filter(|other| kind_name(other.device.kind) == kind).count();
        let before =
            view.devices.iter().filter(|other| other.at.0 == device.at.0 && other.at.1 < device.at.1);
        let typed = KINDS.iter().filter(|(_, bit)| device.kind & bit != 0).map(|(name, bit)| {
            format!("{platform}:{name}{}", before.clone().filter(|other| other.kind & bit != 0).count())
        });
        Listed {
            name: format!("{kind}{number}"),
            index: format!("{platform}:{}", device.at.1),
            typed_indices: typed.collect(),
            vendors: view.vendors.clone(),
            device: device.clone(),
        }
    }

    /// Asks a worker per installed folder, until a device is `enough`.
    fn search(&mut self, enough: impl Fn(&Listed) -> bool) -> Result<()> {
        while !self.listed.iter().any(&enough)
            && let Some(folder) = self.folders_left.next()
        {
            self.add(Sight::of_folder(folder)?);
        }
        match (self.listed.is_empty(), self.troubles.is_empty()) {
            (true, true) => bail!(
                "no OpenCL platform has a device; install a driver (`cargo xtask run-all --install` does), \
                 or correct OCL_ICD_VENDORS"
            ),
            (true, false) => bail!("no OpenCL platform has a device:{}", indented(self.notes())),
            (false, _) => Ok(()),
        }
    }

    /// Whether `spec` may have been meant for a driver that shows no device, and not for `device`.
    fn is_in_doubt(&self, device: &Listed, spec: Option<&str>) -> bool {
        let is_broken = self.troubles.iter().any(|trouble| trouble.broken);
        let Some(spec) = spec else { return is_broken || self.system_is_dark };
        let Some(folder) = device.vendors.as_ref().filter(|vendors| vendors.is_dir()) else { return false };
        let is_twin = |trouble: &Trouble| {
            trouble.name == device.device.id.platform || folder.join(&trouble.name).is_file()
        };
        let is_twin = self.troubles.iter().any(is_twin);
        match (is_position(spec), spec.contains(':')) {
            (true, true) => false,
            (true, false) => is_twin || is_broken || self.system_is_dark,
            (false, _) => is_twin,
        }
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        self.troubles.iter().map(|trouble| trouble.text.clone())
    }

    /// Says what is amiss, once in a process.
    fn tell(&self) {
        static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        for note in self.notes().filter(|note| lock(&TOLD).insert(note.clone())) {
            eprintln!("Note: {}.", printable(note.trim_end_matches('.')));
        }
    }
}

/// Every device. The running program must call [`crate::runner::serve_if_asked`] first thing.
pub fn all() -> Result<Vec<Listed>> {
    let mut census = Census::of_the_system()?;
    census.search(|_| false)?;
    census.tell();
    Ok(census.listed)
}

/// The one device that `spec` names. Without one, the first of the drivers that the user has named, or of all.
pub fn find(spec: Option<&str>) -> Result<Listed> {
    let (spec, mut census) = (spec.map(str::trim), Census::of_the_system()?);
    census.search(|device| spec.is_none_or(|spec| device.is_named(spec)))?;
    let device = match spec {
        Some(spec) => choose(&census.listed, spec).inspect_err(|_| census.tell())?,
        None => census.listed[census.asked_for.unwrap_or_default()].clone(),
    };
    if census.is_in_doubt(&device, spec) {
        let notes = indented(census.notes());
        census.search(|_| false)?;
        bail!(
            "{} may not be the device that you mean, because:{notes}\n\
             Mend that, or give --device the second column of one of these:{}",
            printable(&device.device.id.name),
            indented(census.listed.iter().map(Listed::line))
        );
    }
    census.tell();
    Ok(device)
}

fn choose(devices: &[Listed], spec: &str) -> Result<Listed> {
    let fits =
        |device: &&Listed| if is_position(spec) { device.is_named(spec) } else { device.mentions(spec) };
    let problem = match Vec::from_iter(devices.iter().filter(fits))[..] {
        [device] => return Ok(device.clone()),
        [] => "matches no device",
        _ => "matches several devices",
    };
    let lines = indented(devices.iter().map(Listed::line));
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
        let devices = [device(0, "not a gpu0", "OpenCL 3.0 X 3.1"), device(1, "b", "OpenCL 3.0 X 7.1")];
        let chosen = |spec| choose(&devices, spec).map_or_else(|error| error.to_string(), |d| d.name);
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
