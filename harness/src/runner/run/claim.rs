//! A run's claim on the places that it writes to. Nothing that an earlier run left there may pass for its own.

use crate::results::report::{CtsJson, folder};
use anyhow::Result;
use std::path::Path;

/// Puts the earlier results aside, unless they are to be resumed, and keeps other runs out.
pub(super) fn claim(out: Option<&Path>, resume: bool) -> Result<Option<folder::Lock>> {
    let lock = out.map(folder::lock).transpose();
    // In a folder that cannot be locked, the file is another run's.
    if lock.is_ok() || !out.is_some_and(CtsJson::lies_in) {
        CtsJson::put_aside();
    }
    let lock = lock?;
    out.filter(|_| !resume).map(folder::clear).transpose()?;
    Ok(lock)
}

/// For a run that cannot start: takes away the reports of the run before, and keeps its results.
pub fn withdraw(out: Option<&Path>, resume: bool) {
    // The caller has an error to tell that matters more. A folder that another run holds is left alone.
    let out = out.filter(|out| out.is_dir());
    if let (Ok(_lock), Some(out)) = (claim(out, resume), out) {
        withdraw_claimed(out);
    }
}

/// [`withdraw`], by the holder of the claim. Reports stay if the results to make them again cannot be read.
pub(super) fn withdraw_claimed(out: &Path) {
    if folder::stored(out).is_ok() {
        let _ = folder::remove_derived(out);
    }
}
