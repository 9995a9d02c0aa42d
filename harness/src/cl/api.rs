//! The loader's entry points, called with exactly the arguments given.
//!
//! `cl3` always asks for an event, presets error codes and turns NULL into errors of its own. A conformance
//! suite must see what the driver really does, so calls go through this table, which also records them.

use super::trace;
use crate::base::lock;
use anyhow::{Result, bail};
use cl3::ext::cl_icd::cl_icd_dispatch;
use std::sync::{Mutex, OnceLock};

static TABLE: OnceLock<cl_icd_dispatch> = OnceLock::new();

/// Loads the OpenCL library, once.
pub fn load() -> Result<()> {
    static LOADING: Mutex<()> = Mutex::new(());
    let _alone = lock(&LOADING);
    if TABLE.get().is_some() {
        return Ok(());
    }
    let table = trace::recording(super::library::opencl(trace::EXPORTED)?);
    if table.clGetPlatformIDs.is_none() {
        bail!(
            "the library has no clGetPlatformIDs; make OPENCL_DYLIB_PATH name an OpenCL loader, or unset it"
        );
    }
    TABLE.get_or_init(|| table);
    Ok(())
}

/// The table; see [`cl_raw!`](crate::cl_raw).
pub fn table() -> &'static cl_icd_dispatch {
    TABLE.get().expect("OpenCL is loaded before any object exists")
}
