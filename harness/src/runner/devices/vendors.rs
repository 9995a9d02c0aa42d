//! What the environment and the `.icd` files ask a loader to load.
//!
//! Loaders differ. ocl-icd never reads `OCL_ICD_FILENAMES`. Khronos's and CUDA's never read `OPENCL_VENDOR_PATH`,
//! and take only a folder in `OCL_ICD_VENDORS`, which for CUDA's must end in a slash.

use crate::base::sys;
use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

pub(super) const FILENAMES: &str = "OCL_ICD_FILENAMES";
pub(super) const VENDORS: &str = "OCL_ICD_VENDORS";
pub(super) const VENDOR_PATH: &str = "OPENCL_VENDOR_PATH";
const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";

/// Rusticl shows only the devices that this variable names.
const RUSTICL_ENABLE: &str = "RUSTICL_ENABLE";

/// A library that the loader is asked to load.
#[derive(Clone)]
pub(super) struct Driver {
    /// Exactly as a loader reads it.
    pub library: String,
    /// The `.icd` file that names it.
    pub file: Option<PathBuf>,
    /// The variable by which the user has asked for it.
    pub variable: Option<&'static str>,
}

impl Driver {
    pub fn title(&self) -> String {
        let origin = self.file.as_ref().map(|file| file.display().to_string());
        format!("{} in {}", self.library, origin.as_deref().or(self.variable).unwrap_or(VENDORS))
    }
}

fn value(variable: &str) -> Option<OsString> {
    env::var_os(variable).filter(|value| !value.is_empty())
}

/// The entries of a variable that lists libraries.
pub(super) fn entries(variable: &str, separators: &[char]) -> Vec<String> {
    let list = value(variable).unwrap_or_default();
    list.to_string_lossy().split(separators).filter(|entry| !entry.is_empty()).map(String::from).collect()
}

/// Where the user has said that the drivers are, and by which variable.
fn chosen() -> Option<(&'static str, PathBuf)> {
    [VENDORS, VENDOR_PATH].into_iter().find_map(|variable| Some((variable, value(variable)?.into())))
}

fn is_icd(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "icd")
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()));
    paths.sort();
    paths
}

/// The drivers of a folder, of an `.icd` file, or of a library's name: what ocl-icd takes in `OCL_ICD_VENDORS`.
pub(super) fn drivers_at(place: &Path, variable: Option<&'static str>) -> Vec<Driver> {
    let read = |file: PathBuf| {
        let text = String::from_utf8_lossy(&fs::read(&file).ok()?).into_owned();
        Some(Driver { library: text.split('\n').next()?.into(), file: Some(file), variable })
    };
    let unreadable = |path: &Path| Driver { library: path.to_string_lossy().into(), file: None, variable };
    if place.is_dir() {
        let files = sorted_entries(place).into_iter().filter(|path| is_icd(path));
        return files.map(|file| read(file.clone()).unwrap_or_else(|| unreadable(&file))).collect();
    }
    let registered = PathBuf::from(value(VENDOR_PATH).unwrap_or(SYSTEM_FOLDER.into())).join(place);
    let files = [registered, place.into()].into_iter().filter(|path| is_icd(path));
    vec![files.into_iter().find_map(read).unwrap_or_else(|| unreadable(place))]
}

/// The drivers of the environment as it is.
pub(super) fn of_the_system() -> Vec<Driver> {
    let listed = entries(FILENAMES, &[':']).into_iter();
    let mut drivers =
        Vec::from_iter(listed.map(|library| Driver { library, file: None, variable: Some(FILENAMES) }));
    match chosen() {
        // Beside a list of libraries, a place that is no folder only serves to hide the system's drivers.
        Some((_, place)) if !drivers.is_empty() && !place.is_dir() && !is_icd(&place) => {}
        Some((variable, place)) => drivers.extend(drivers_at(&place, Some(variable))),
        None if Path::new(SYSTEM_FOLDER).is_dir() => drivers.extend(drivers_at(SYSTEM_FOLDER.as_ref(), None)),
        None => {}
    }
    drivers
}

/// The folders of `.icd` files in [`sys::home`]; none if the user has said where the drivers are.
pub(super) fn installed() -> Vec<PathBuf> {
    let variables = [VENDORS, VENDOR_PATH, FILENAMES, "OPENCL_DYLIB_PATH"];
    let home = sys::home().filter(|_| variables.into_iter().all(|name| env::var_os(name).is_none()));
    let drivers = home.into_iter().flat_map(|home| sorted_entries(&home.join("drivers")));
    drivers.map(|driver| driver.join("etc/OpenCL/vendors")).filter(|folder| folder.is_dir()).collect()
}

/// What a program needs in its environment, beyond ours, to see the drivers of `vendors` through any loader.
/// `None` stands for those of our own environment.
pub fn environment(vendors: Option<&Path>) -> Vec<(String, OsString)> {
    let place = vendors.map(PathBuf::from).or_else(|| Some(chosen()?.1).filter(|place| place.is_dir()));
    let place = place.map(|place| if place.is_dir() { place.join("") } else { place });
    let is_rusticl = vendors.is_some_and(|folder| folder.join("rusticl.icd").is_file());
    let enable = (is_rusticl && value(RUSTICL_ENABLE).is_none()).then(|| (RUSTICL_ENABLE, "llvmpipe".into()));
    let variables = place.map(|place| (VENDORS, place.into_os_string())).into_iter().chain(enable);
    variables.map(|(name, value)| (name.into(), value)).collect()
}

/// How to make a platform without devices show one.
pub(super) fn hint(platform: &str) -> String {
    if !platform.eq_ignore_ascii_case("rusticl") {
        return String::new();
    }
    format!("; Mesa shows only those that {RUSTICL_ENABLE} names, as in {RUSTICL_ENABLE}=llvmpipe")
}
