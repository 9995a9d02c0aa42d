//! The shared libraries behind the calls: which one is OpenCL, and which drivers its loader has taken.
//!
//! The suite calls what a C program that is built and started in the same environment would call.

use super::{Handle, Platform, consts::*, error_name};
use crate::base::sys::OPENCL_LOADER;
use anyhow::{Context, Error, Result, anyhow, ensure};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL};
use std::{
    env,
    ffi::{c_char, c_int},
    mem, ptr,
};

/// Names the library, for `cl3` as for us.
const PATH_VARIABLE: &str = "OPENCL_DYLIB_PATH";

/// The name under which the dynamic linker gives the program with all its global libraries.
const WHOLE_PROGRAM: &str = "";

/// The loader's name, and those of drivers that are built to do without one.
const NAMES: [&str; 3] = [OPENCL_LOADER, "libOpenCL.so.2", "libOpenCL.so"];

fn open(name: &str, flags: c_int) -> Result<Library> {
    // SAFETY: loading runs the library's initialisers. It is the user's loader or driver, which we exist to run.
    Ok(unsafe { Library::open(Some(name), RTLD_LAZY | flags) }?)
}

/// The first of `names` that loads, or why the very first does not.
fn open_first(names: &[&str], flags: c_int) -> Result<(String, Library)> {
    let mut first_error = None;
    for &name in names {
        match open(name, flags) {
            Ok(library) => return Ok((name.into(), library)),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.expect("there is a name"))
}

/// The library that the user has named, or put first in `LD_LIBRARY_PATH`, or else the system's.
fn open_named(flags: c_int) -> Result<(String, Library)> {
    if let Ok(paths) = env::var(PATH_VARIABLE) {
        return open_first(&Vec::from_iter(paths.split(';')), flags).with_context(|| {
            format!("{PATH_VARIABLE}={paths} cannot be loaded; name an OpenCL loader there, or unset it")
        });
    }
    let folders = env::var_os("LD_LIBRARY_PATH").filter(|folders| !folders.is_empty());
    let put_first = (folders.iter().flat_map(env::split_paths))
        .find_map(|folder| NAMES.into_iter().find(|name| folder.join(name).is_file()));
    open_first(&put_first.map_or(NAMES.into(), |name| vec![name]), flags).context(
        "no OpenCL loader was found; install one with a driver (`cargo xtask run-all --install` does), \
         or name it in OPENCL_DYLIB_PATH",
    )
}

/// Loads OpenCL for good, and makes `cl3` call the same. A preloaded library that has any of `functions` comes
/// first; it may have only some, and look for the loader behind itself.
pub(super) fn opencl(functions: &[&str]) -> Result<&'static Library> {
    let program = Library::this();
    // SAFETY: the address is not used.
    let is_preloaded = |function: &str| unsafe { program.get::<*const ()>(function) }.is_ok();
    let (name, library) = if functions.iter().copied().any(is_preloaded) {
        match open_named(RTLD_GLOBAL) {
            Ok(behind) => mem::forget(behind),
            Err(_) if is_preloaded("clGetPlatformIDs") && env::var_os(PATH_VARIABLE).is_none() => {}
            Err(error) => return Err(error),
        }
        (WHOLE_PROGRAM.into(), program)
    } else {
        open_named(RTLD_LOCAL)?
    };
    load_cl3_from(&name)?;
    Ok(Box::leak(Box::new(library)))
}

/// `cl3` loads once, and can be told from where only by the variable. Our children must not inherit that.
fn load_cl3_from(name: &str) -> Result<()> {
    let before = env::var_os(PATH_VARIABLE);
    let set = |value: Option<_>| match value {
        // SAFETY: no OpenCL call has been made, so no driver has started a thread, and Rust code reads the
        // environment under the lock that this takes.
        Some(value) => unsafe { env::set_var(PATH_VARIABLE, value) },
        // SAFETY: as above.
        None => unsafe { env::remove_var(PATH_VARIABLE) },
    };
    set(Some(name.into()));
    let loaded = cl3::load_library();
    set(before);
    loaded.as_ref().map(drop).map_err(|error| anyhow!("{name} cannot be loaded: {error}"))
}

/// The platforms that a library offers to loaders.
fn offered(library: &Library) -> Result<Vec<Platform>> {
    type List = unsafe extern "system" fn(u32, *mut cl_platform_id, *mut u32) -> i32;
    type LookUp = unsafe extern "system" fn(*const c_char) -> Option<List>;
    // SAFETY: these are the types that `cl_khr_icd` gives the two functions, and the name ends in NUL.
    let list = unsafe {
        let look_up = library.get::<LookUp>("clGetExtensionFunctionAddress").ok();
        look_up.and_then(|look_up| look_up(c"clIcdGetPlatformIDsKHR".as_ptr()))
    };
    let list = list.context("it has no clIcdGetPlatformIDsKHR, so it is no driver for a loader")?;
    let check = |code| {
        ensure!(code == CL_SUCCESS, "it offers no platform ({})", error_name(code));
        Ok(())
    };
    let mut count = 0;
    // SAFETY: no list is asked for, and `count` is a local.
    check(unsafe { list(0, ptr::null_mut(), &raw mut count) })?;
    ensure!(count > 0, "it offers no platform");
    let mut ids = vec![ptr::null_mut(); count as usize];
    // SAFETY: there is room for `count` of them.
    check(unsafe { list(count, ids.as_mut_ptr(), ptr::null_mut()) })?;
    Ok(ids.into_iter().map(|id| Platform(Handle(id))).collect())
}

/// The platforms of the library `name`, if this process has loaded it.
pub(crate) fn platforms_of(name: &str) -> Option<Vec<Platform>> {
    open(name, libc::RTLD_NOLOAD).ok().map(|library| offered(&library).unwrap_or_default())
}

/// Loads the driver `name` as a loader would, and says what is wrong with it, if anything is.
pub(crate) fn flaw_of(name: &str) -> Option<Error> {
    open(name, RTLD_LOCAL).and_then(|library| offered(Box::leak(Box::new(library)))).err()
}
