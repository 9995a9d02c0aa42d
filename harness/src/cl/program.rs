//! Programs.

use super::{ClError, ClResult, Context, Device, Handle, Info, Kernel, consts::*, info::impl_info};
use crate::{cl_call, cl_create};
use serde::{Deserialize, Serialize};
use std::{
    ffi::{CString, c_void},
    fmt, ptr,
    sync::RwLock,
};

/// A whole program, ready to build.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub text: String,
    pub options: String,
}

/// A program that did not build.
#[derive(Debug)]
pub struct BuildError {
    pub error: ClError,
    pub log: String,
    pub source: Source,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without the temporary file and the line, which differ between cases with one cause.
        let place = regex::Regex::new(r"\S+:\d+:\d+>?:? ").expect("a valid pattern");
        let with = |word| self.log.lines().find(|line| line.to_lowercase().contains(word));
        let first = ["error:", "cannot", "error"].into_iter().find_map(with);
        let first = first.map(|line| place.replace_all(line, ""));
        let cause = first.unwrap_or_else(|| super::error_name(self.error.code).into());
        write!(f, "the program does not build: {cause}")
    }
}

impl std::error::Error for BuildError {}

pub struct Program {
    handle: Handle,
    pub(super) context: Context,
    /// Shared by builds. Reading the binary takes it alone, since a build would change the size under it.
    pub(super) building: RwLock<()>,
}

/// The queries about a program's build for one device.
pub struct BuildInfo<'a>(&'a Program, Device);

impl_info!(BuildInfo<'_>, clGetProgramBuildInfo, |build| build.0.raw(), build.1.raw());

impl Info for Program {
    const CALL: &'static str = "clGetProgramInfo";

    unsafe fn query(&self, name: u32, size: usize, value: *mut c_void, size_ret: *mut usize) -> ClResult<()> {
        // SAFETY: the program is alive, and the caller vouches for the pointers.
        unsafe { cl_call!(clGetProgramInfo(self.raw(), name, size, value, size_ret)) }
    }

    /// `CL_PROGRAM_BINARIES` takes the room as a list of addresses to write to, so they must be NULL.
    fn info_into(&self, name: u32, room: &mut [u8]) -> ClResult<usize> {
        let has_address = room.chunks_exact(size_of::<usize>()).flatten().any(|&byte| byte != 0);
        assert!(name != CL_PROGRAM_BINARIES || !has_address, "use `Program::binary` to read a binary");
        let mut size = usize::MAX;
        // SAFETY: the size is that of the slice, which holds no address, and `size` is a local.
        unsafe { self.query(name, room.len(), room.as_mut_ptr().cast(), &raw mut size) }.map(|()| size)
    }
}

pub(super) fn c_string(text: &str) -> CString {
    CString::new(text).expect("options and names hold no NUL")
}

impl Program {
    /// Creates a program from text, and does not build it.
    #[track_caller]
    pub fn from_text(context: &Context, text: &str) -> ClResult<Self> {
        // A length of 0 tells the driver to look for a NUL.
        let (mut start, len) =
            (if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() }, text.len());
        // SAFETY: one string with its length or its NUL, which the driver copies during the call.
        let handle = unsafe {
            cl_create!(clCreateProgramWithSource(context.raw(), 1, &raw mut start, &raw const len))?
        };
        Ok(Self::own(context, handle))
    }

    pub(super) fn own(context: &Context, handle: cl_program) -> Self {
        Self { handle: Handle(handle), context: context.clone(), building: RwLock::default() }
    }

    pub fn raw(&self) -> cl_program {
        self.handle.raw()
    }

    /// Calls `clBuildProgram` for all devices of the context.
    #[track_caller]
    pub fn build(&self, options: &str) -> ClResult<()> {
        let (options, _building) = (c_string(options), self.building.read());
        // SAFETY: the program is alive, the options end in NUL, and there is no callback.
        unsafe {
            cl_call!(clBuildProgram(self.raw(), 0, ptr::null(), options.as_ptr(), None, ptr::null_mut()))
        }
    }

    /// Builds with the options of `source`, which this program was made from. A failure carries the log.
    #[track_caller]
    pub fn built(self, source: &Source) -> Result<Self, Box<BuildError>> {
        match self.build(&source.options) {
            Ok(()) => Ok(self),
            Err(error) => Err(Box::new(BuildError { error, log: self.log(), source: source.clone() })),
        }
    }

    pub fn build_info(&self, device: Device) -> BuildInfo<'_> {
        BuildInfo(self, device)
    }

    /// The build log of the first device.
    pub fn log(&self) -> String {
        let log = self.build_info(self.context.devices()[0]).info_string(CL_PROGRAM_BUILD_LOG);
        log.unwrap_or_else(|error| format!("no log: {error}"))
    }

    #[track_caller]
    pub fn kernel(&self, name: &str) -> ClResult<Kernel> {
        let name = c_string(name);
        // SAFETY: the program is alive, and the name ends in NUL.
        Ok(Kernel::own(&self.context, unsafe { cl_create!(clCreateKernel(self.raw(), name.as_ptr()))? }))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let handle = self.handle;
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        self.context.release(move |_| unsafe { cl_call!(clReleaseProgram(handle.raw())) });
    }
}
