//! Programs from SPIR-V: the call of OpenCL 2.1, and that of `cl_khr_il_program` before it.

use super::{ClResult, Context, Device, Info, Program, consts::*, error, extension::extension_functions};
use crate::{cl_create, device::Version};
use std::ffi::{CStr, c_void};

extension_functions! {
    fn clCreateProgramWithILKHR(context: cl_context, il: *const c_void, length: usize, code: *mut i32) -> cl_program;
}

/// The dispatch table of an older driver may end before the core call.
fn has_only_the_extension(device_version: &str) -> bool {
    Version::find(device_version).is_some_and(|version| version < Version(2, 1))
}

impl Program {
    /// Creates a program from SPIR-V, and does not build it.
    #[track_caller]
    pub fn from_il(context: &Context, il: &[u8]) -> ClResult<Self> {
        let (device, start) = (context.devices()[0], il.as_ptr().cast());
        if !has_only_the_extension(&device.info_string(CL_DEVICE_VERSION)?) {
            // SAFETY: the length is the slice's, which the driver copies during the call.
            let handle = unsafe { cl_create!(clCreateProgramWithIL(context.raw(), start, il.len()))? };
            return Ok(Self::own(context, handle));
        }
        let mut code = error::UNWRITTEN;
        // SAFETY: the length is the slice's, which the driver copies during the call, and `code` is a local.
        let handle =
            unsafe { clCreateProgramWithILKHR(context, context.raw(), start, il.len(), &raw mut code)? };
        Ok(Self::own(context, error::created("clCreateProgramWithILKHR", handle, code)?))
    }
}

impl Device {
    /// The extended instruction sets and the extensions that `cl_khr_spirv_queries` lists.
    #[track_caller]
    pub fn spirv_names(self) -> ClResult<[Vec<String>; 2]> {
        let names = |query| -> ClResult<_> {
            let addresses = self.info_vec::<usize>(query)?.into_iter().filter(|&address| address != 0);
            // SAFETY: these two queries give the addresses of strings that end in NUL and that the driver keeps.
            let text = |address: usize| unsafe { CStr::from_ptr(address as *const _) };
            Ok(addresses.map(|address| text(address).to_string_lossy().into_owned()).collect())
        };
        Ok([names(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR)?, names(CL_DEVICE_SPIRV_EXTENSIONS_KHR)?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_core_call_came_with_2_1() {
        let versions = ["OpenCL 1.2 x", "OpenCL 2.0 x", "OpenCL 2.1 x", "OpenCL 3.0 x"];
        assert_eq!(versions.map(has_only_the_extension), [true, true, false, false]);
    }
}
