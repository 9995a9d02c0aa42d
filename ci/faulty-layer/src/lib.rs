//! An OpenCL layer that injects one named fault into a real driver.
//!
//! The loader takes the shared library from `OPENCL_LAYERS`; [`FAULT_VARIABLE`] chooses the fault.
//! Tools link the crate to read the [`catalogue`].

mod fault;
mod faults;
mod ffi;
mod fired;
mod inject;
mod kernel;
mod memo;

pub use fault::{Area, Fault};
pub use faults::catalogue;

/// The environment variable that names the fault. Unset, empty or `none`: every call passes through.
pub const FAULT_VARIABLE: &str = "CLVERDICT_FAULT";

/// The environment variable that names a file, which is created when the fault first fires.
pub const FIRED_VARIABLE: &str = "CLVERDICT_FAULT_FIRED";

/// The fault that a value of [`FAULT_VARIABLE`] chooses.
///
/// # Errors
/// A message for the user if the catalogue has no such fault.
pub fn choose(value: &str) -> Result<Option<&'static Fault>, String> {
    let name = value.trim().to_ascii_lowercase();
    if name.is_empty() || name == "none" {
        return Ok(None);
    }
    match catalogue().iter().find(|fault| fault.name == name) {
        Some(fault) => Ok(Some(fault)),
        None => Err(format!("{FAULT_VARIABLE} is {value:?}, but no fault has that name")),
    }
}

/// Ends the process. The loader silently skips a layer that returns an error, which would make a
/// mistyped name look like a fault that nobody noticed.
fn fatal(message: &str) -> ! {
    eprintln!("clverdict faulty layer: {message}");
    std::process::exit(2)
}
