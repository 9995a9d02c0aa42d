//! A baseline's `driver.txt`, which says whose baseline it is.

use super::{
    Rewritten, Sources,
    lines::{self, Text},
};
use crate::device::DeviceId;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "driver.txt";

/// How the `PLATFORM DRIVER_VERSION` of a baseline's driver begins, if its folder says.
pub fn driver_of(folder: &Path) -> Result<Option<String>> {
    let path = folder.join(FILE_NAME);
    if !path.is_file() {
        return Ok(None);
    }
    let text = Text::read(&path)?;
    let names = text.lines().map(|(_, line)| lines::unquoted(line.split(" #").next().unwrap_or_default()));
    Ok(names.filter(|name| !name.is_empty() && !name.starts_with('#')).map(String::from).next())
}

/// Whether the folder says that it is the baseline of this device's driver.
pub fn is_of_driver(folder: &Path, device: &DeviceId) -> Result<bool> {
    Ok(driver_of(folder)?.is_some_and(|start| begins(&device.driver(), &start)))
}

fn spaced(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn begins(text: &str, start: &str) -> bool {
    spaced(text).to_lowercase().starts_with(&spaced(start).to_lowercase())
}

/// What a `driver.txt` says.
pub(super) struct Owner {
    path: PathBuf,
    start: String,
}

impl Owner {
    /// That of a baseline's folder, or of the folder that its file is in.
    pub fn of(baseline: &Path) -> Result<Option<Self>> {
        let folder =
            if Sources::is_folder(baseline) { baseline } else { baseline.parent().unwrap_or(baseline) };
        Ok(driver_of(folder)?.map(|start| Self { path: folder.join(FILE_NAME), start }))
    }

    fn has_platform(&self, device: &DeviceId) -> bool {
        begins(&self.start, &device.platform)
    }

    /// How the device's driver differs from this one.
    pub fn difference(&self, device: &DeviceId) -> Option<String> {
        let (driver, path) = (device.driver(), self.path.display());
        let other =
            if self.has_platform(device) { "another version of the driver" } else { "another driver" };
        (!begins(&driver, &self.start)).then(|| {
            format!("The baseline is of {other}: {path} says \"{:.200}\", not \"{driver}\"", self.start)
        })
    }
}

/// Refuses to update `target` with results of another driver. Gives a notice if they are of another version of it,
/// or if the baseline does not say whose it is.
pub fn check_driver(target: &Path, device: &DeviceId) -> Result<Option<String>> {
    let Some(owner) = Owner::of(target)? else {
        let (path, driver) = (target.display(), device.driver());
        return Ok((!Sources::of_target(target, &[])?.is_empty()).then(|| {
            format!("These results are of \"{driver}\"; no {FILE_NAME} says whether {path} is that driver's")
        }));
    };
    let Some(difference) = owner.difference(device) else { return Ok(None) };
    ensure!(owner.has_platform(device), "{difference}. Name another folder, or correct that file");
    Ok(Some(format!(
        "{difference}. Change that file too, or the pins and --known-faults pass this version by"
    )))
}

/// The `driver.txt` for `target`, if that is a new folder.
pub fn driver_file(target: &Path, device: &DeviceId) -> Result<Option<Rewritten>> {
    let (path, driver) = (target.join(FILE_NAME), spaced(&device.driver()));
    let is_new = Sources::is_folder(target) && !path.exists() && Sources::of_target(target, &[])?.is_empty();
    Ok(is_new.then(|| Rewritten {
        path,
        text: format!("{driver}\n"),
        added: vec![driver],
        removed: Vec::new(),
    }))
}
