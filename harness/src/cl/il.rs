//! Programs from SPIR-V: the call of OpenCL 2.1, and that of `cl_khr_il_program` before it.

use super::{
    ClError, ClResult, Context, Info, Program,
    consts::*,
    error,
    trace::{Index, recorded, word},
};
use crate::{cl_create, cl_raw, device::Version};
use std::{ffi::c_void, mem};

const CALL: &str = "clCreateProgramWithILKHR";

type Create = unsafe extern "C" fn(cl_context, *const c_void, usize, *mut i32) -> cl_program;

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
        let (platform, name) = (device.platform()?, c"clCreateProgramWithILKHR");
        // SAFETY: the platform is alive, and the name ends in NUL.
        let address =
            unsafe { cl_raw!(clGetExtensionFunctionAddressForPlatform(platform.0.raw(), name.as_ptr()))? };
        // SAFETY: the address is NULL, or that of the function of this name, which has this type.
        let create = unsafe { mem::transmute::<*mut c_void, Option<Create>>(address) };
        let (create, mut code) = (create.ok_or(ClError::new(CALL, error::NOT_EXPORTED))?, error::UNWRITTEN);
        let (raw, len, place) = (context.raw(), il.len(), &raw mut code);
        let words = [word(raw), word(start), word(len), word(place)];
        // SAFETY: the length is the slice's, which the driver copies during the call, and `code` is a local.
        let handle =
            unsafe { recorded(Index::clCreateProgramWithILKHR, &words, || create(raw, start, len, place)) };
        Ok(Self::own(context, error::created(CALL, handle, code)?))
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
