//! An OpenCL layer that injects one named fault into a real driver, or makes it another correct device.
//!
//! The loader takes the shared library from `OPENCL_LAYERS`; [`FAULT_VARIABLE`] chooses the fault, and
//! [`PROFILE_VARIABLE`] the device.
//! Tools link the crate to read the [`catalogue`].

mod fault;
mod faults;
mod ffi;
mod fired;
mod inject;
mod journal;
mod kernel;
mod lookup;
mod memo;
mod profiles;

pub use fault::{Area, Fault};
pub use faults::catalogue;
pub use profiles::{PROFILES, Profile};

/// The environment variable that names the fault. Unset, empty or `none`: every call passes through.
pub const FAULT_VARIABLE: &str = "CLVERDICT_FAULT";

/// The environment variable that names the profile. Unset, empty or `none`: the device stays as it is.
pub const PROFILE_VARIABLE: &str = "CLVERDICT_PROFILE";

/// The environment variable that names a file, which is created when the fault first fires or a profile is loaded.
pub const FIRED_VARIABLE: &str = "CLVERDICT_FAULT_FIRED";

/// The fault that a value of [`FAULT_VARIABLE`] chooses.
///
/// # Errors
/// A message for the user if the catalogue has no such fault.
pub fn choose(value: &str) -> Result<Option<&'static Fault>, String> {
    find(value, catalogue(), |fault| fault.name)
        .ok_or_else(|| format!("{FAULT_VARIABLE} is {value:?}, but no fault has that name"))
}

/// The profile that a value of [`PROFILE_VARIABLE`] chooses.
///
/// # Errors
/// A message for the user if there is no such profile.
pub fn choose_profile(value: &str) -> Result<Option<&'static Profile>, String> {
    find(value, PROFILES, |profile| profile.name)
        .ok_or_else(|| format!("{PROFILE_VARIABLE} is {value:?}, but no profile has that name"))
}

/// The item that `value` names, if it is meant to name one. `None` for an unknown name.
fn find<T>(value: &str, all: &'static [T], name_of: fn(&T) -> &str) -> Option<Option<&'static T>> {
    let name = value.trim().to_ascii_lowercase();
    if name.is_empty() || name == "none" {
        return Some(None);
    }
    all.iter().find(|item| name_of(item) == name).map(Some)
}

/// Ends the process. The loader silently skips a layer that returns an error, which would make a
/// mistyped name look like a fault that nobody noticed.
fn fatal(message: &str) -> ! {
    eprintln!("clverdict faulty layer: {message}");
    std::process::exit(2)
}
