//! Calls that lack a list, a count or a function, or that misstate a size.

use crate::{
    base::trace::cleaning_up,
    cl::{ClResult, Context, Kernel, consts::*},
    cl_call, cl_create,
};
use std::ptr;

crate::axis! {
    /// Each must be refused with `CL_INVALID_VALUE`.
    pub enum FlawedCall {
        PlatformsWithoutRoom = "platforms_without_room",
        PlatformsWithoutOutput = "platforms_without_output",
        ContextWithoutList = "context_without_list",
        ContextWithoutCount = "context_without_count",
        DestructorWithoutFunction = "destructor_without_function",
        PartitionWithoutProperties = "partition_without_properties",
        PartitionWithoutRoom = "partition_without_room",
    }
}

impl FlawedCall {
    /// Makes the call for `context` and its first device.
    #[track_caller]
    pub fn make(self, context: &Context) -> ClResult<()> {
        let (device, none) = (context.devices()[0], ptr::null_mut());
        let platform = [CL_CONTEXT_PLATFORM, device.platform()?.0.raw() as isize, 0];
        let (device, parts) = (device.raw(), [CL_DEVICE_PARTITION_EQUALLY, 1, 0]);
        // It takes what a driver writes though it was told of no room.
        let mut spare = vec![none; 4096];
        let (platform, spare) = (platform.as_ptr(), spare.as_mut_ptr());
        let new_context = |handle| drop(Context::own(handle, &[]));
        // SAFETY: the handles are alive and the lists end in 0. The driver must refuse each NULL that it would use.
        unsafe {
            match self {
                Self::PlatformsWithoutRoom => cl_call!(clGetPlatformIDs(0, spare, none.cast())),
                Self::PlatformsWithoutOutput => cl_call!(clGetPlatformIDs(1, none.cast(), none.cast())),
                Self::ContextWithoutList => {
                    cl_create!(clCreateContext(platform, 1, ptr::null(), None, none)).map(new_context)
                }
                Self::ContextWithoutCount => {
                    cl_create!(clCreateContext(platform, 0, &device, None, none)).map(new_context)
                }
                Self::DestructorWithoutFunction => {
                    cl_call!(clSetContextDestructorCallback(context.raw(), None, none))
                }
                Self::PartitionWithoutProperties => {
                    cl_call!(clCreateSubDevices(device, ptr::null(), 1, spare, none.cast()))
                }
                Self::PartitionWithoutRoom => {
                    cl_call!(clCreateSubDevices(device, parts.as_ptr(), 0, spare, none.cast()))
                }
            }
        }
    }
}

/// Sets an argument to a live sampler, as `len` bytes. The kernel must not be launched, since the sampler is then gone.
#[track_caller]
pub fn set_resized_sampler(kernel: &Kernel, index: u32, len: usize) -> ClResult<()> {
    let context = kernel.context.raw();
    // SAFETY: the context is alive.
    let sampler =
        unsafe { cl_create!(clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST))? };
    let mut bytes = (sampler as usize).to_ne_bytes().to_vec();
    bytes.resize(len, 0);
    let result = kernel.set_bytes(index, &bytes);
    // SAFETY: this is the only reference, and it is not used again.
    let _ = cleaning_up(|| unsafe { cl_call!(clReleaseSampler(sampler)) });
    result
}
