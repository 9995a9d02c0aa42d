//! Programs.

use super::{ClError, ClResult, Context, Device, Handle, Info, Kernel, consts::*, info::impl_info};
use crate::{cl_call, cl_create};
use serde::{Deserialize, Serialize};
use std::{ffi::CString, fmt, ptr};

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
        let first =
            self.log.lines().find(|line| line.contains("error")).map(|line| place.replace_all(line, ""));
        let cause = first.unwrap_or_else(|| super::error_name(self.error.code).into());
        write!(f, "the program does not build: {cause}")
    }
}

impl std::error::Error for BuildError {}

pub struct Program {
    handle: Handle,
    pub(super) context: Context,
}

/// The queries about a program's build for one device.
pub struct BuildInfo<'a>(&'a Program, Device);

impl_info!(Program, clGetProgramInfo, |program| program.raw());
impl_info!(BuildInfo<'_>, clGetProgramBuildInfo, |build| build.0.raw(), build.1.raw());

pub(super) fn c_string(text: &str) -> CString {
    CString::new(text).expect("options and names hold no NUL")
}

impl Program {
    /// Creates a program from text, and does not build it.
    #[track_caller]
    pub fn from_text(context: &Context, text: &str) -> ClResult<Self> {
        let (mut start, len) = (text.as_ptr().cast(), text.len());
        // SAFETY: one string with its length, which the driver copies during the call.
        let handle = unsafe {
            cl_create!(clCreateProgramWithSource(context.raw(), 1, &raw mut start, &raw const len))?
        };
        Ok(Self::own(context, handle))
    }

    /// Creates a program from SPIR-V, and does not build it.
    #[track_caller]
    pub fn from_il(context: &Context, il: &[u8]) -> ClResult<Self> {
        // SAFETY: the length is the slice's, which the driver copies during the call.
        let handle =
            unsafe { cl_create!(clCreateProgramWithIL(context.raw(), il.as_ptr().cast(), il.len()))? };
        Ok(Self::own(context, handle))
    }

    pub(super) fn own(context: &Context, handle: cl_program) -> Self {
        Self { handle: Handle(handle), context: context.clone() }
    }

    pub fn raw(&self) -> cl_program {
        self.handle.raw()
    }

    /// Calls `clBuildProgram` for all devices of the context.
    #[track_caller]
    pub fn build(&self, options: &str) -> ClResult<()> {
        let options = c_string(options);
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
