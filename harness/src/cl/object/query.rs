//! Queries with any of their pointers NULL, and the query functions that take more than one object.

use crate::{
    cl::{
        Buffer, ClResult, Device, Event, Info, Kernel, Platform, consts::*, info::impl_info, list,
        program::c_string,
    },
    cl_call, cl_raw,
};
use bytemuck::Pod;
use std::ptr;

/// Where an answer is to go.
pub enum Room<'a> {
    /// NULL, with this as its size.
    Null(usize),
    Bytes(&'a mut [u8]),
}

/// Makes a query with exactly this room. Gives the size of the answer, if that is asked for.
#[track_caller]
pub fn ask(object: &impl Info, name: u32, room: Room, wants_size: bool) -> ClResult<Option<usize>> {
    let is_safe = name != CL_PROGRAM_BINARIES || matches!(room, Room::Null(_));
    assert!(is_safe, "that query takes its room as a list of addresses");
    let (len, to) = match room {
        Room::Null(len) => (len, ptr::null_mut()),
        Room::Bytes(bytes) => (bytes.len(), bytes.as_mut_ptr().cast()),
    };
    let mut size = usize::MAX;
    // SAFETY: the room is NULL or a whole slice, and the size is NULL or a local.
    unsafe { object.query(name, len, to, if wants_size { &raw mut size } else { ptr::null_mut() })? };
    Ok(wants_size.then_some(size))
}

struct OfMemory(Buffer<u8>);
struct OfProfile<'a>(&'a Event);
struct OfArgument<'a>(&'a Kernel, u32);
struct OfSoleDevice<'a>(&'a Kernel);
struct OfSubGroups<'a>(&'a Kernel, Device, &'a [usize]);

impl_info!(OfMemory, clGetMemObjectInfo, |of| of.0.raw());
impl_info!(OfProfile<'_>, clGetEventProfilingInfo, |of| of.0.raw());
impl_info!(OfArgument<'_>, clGetKernelArgInfo, |of| of.0.raw(), of.1);
impl_info!(OfSoleDevice<'_>, clGetKernelWorkGroupInfo, |of| of.0.raw(), ptr::null_mut());

impl Info for OfSubGroups<'_> {
    const CALL: &'static str = "clGetKernelSubGroupInfo";

    unsafe fn query(
        &self,
        name: u32,
        size: usize,
        value: *mut std::ffi::c_void,
        size_ret: *mut usize,
    ) -> ClResult<()> {
        let (kernel, device, len, input) =
            (self.0.raw(), self.1.raw(), size_of_val(self.2), list(self.2).cast());
        // SAFETY: the handles are alive, the input is a whole slice, and the caller vouches for the other pointers.
        unsafe { cl_call!(clGetKernelSubGroupInfo(kernel, device, name, len, input, size, value, size_ret)) }
    }
}

/// The `CL_MEM_*` queries.
pub fn memory_info<T: Pod>(buffer: &Buffer<T>) -> impl Info + use<T> {
    OfMemory(buffer.cast())
}

/// The `CL_PROFILING_COMMAND_*` queries.
pub fn profile_info(event: &Event) -> impl Info {
    OfProfile(event)
}

/// The `CL_KERNEL_ARG_*` queries.
pub fn argument_info(kernel: &Kernel, index: u32) -> impl Info {
    OfArgument(kernel, index)
}

/// The work-group queries with NULL as the device, which stands for a kernel's only one.
pub fn sole_group_info(kernel: &Kernel) -> impl Info {
    OfSoleDevice(kernel)
}

/// The sub-group queries on the context's first device. An empty `input` is passed as NULL.
pub fn sub_group_info<'a>(kernel: &'a Kernel, input: &'a [usize]) -> impl Info {
    OfSubGroups(kernel, kernel.context.devices()[0], input)
}

/// Calls `clGetPlatformIDs` with this room, or with NULL. Gives the count, if that is asked for.
#[track_caller]
pub fn platform_ids(room: Option<&mut [usize]>, wants_count: bool) -> ClResult<Option<u32>> {
    let (len, to) = room.map_or((0, ptr::null_mut()), |room| (room.len() as u32, room.as_mut_ptr().cast()));
    let mut count = u32::MAX;
    // SAFETY: the room is NULL or a whole slice of words, and the count is NULL or a local.
    unsafe {
        cl_call!(clGetPlatformIDs(len, to, if wants_count { &raw mut count } else { ptr::null_mut() }))?
    };
    Ok(wants_count.then_some(count))
}

/// Calls `clGetDeviceIDs` with this room, or with NULL. Gives the count, if that is asked for.
#[track_caller]
pub fn device_ids(
    platform: Platform,
    kind: u64,
    room: Option<&mut [usize]>,
    wants_count: bool,
) -> ClResult<Option<u32>> {
    let (len, to) = room.map_or((0, ptr::null_mut()), |room| (room.len() as u32, room.as_mut_ptr().cast()));
    let mut count = u32::MAX;
    let count_to = if wants_count { &raw mut count } else { ptr::null_mut() };
    // SAFETY: the room is NULL or a whole slice of words, and the count is NULL or a local.
    unsafe { cl_call!(clGetDeviceIDs(platform.0.raw(), kind, len, to, count_to))? };
    Ok(wants_count.then_some(count))
}

/// Whether an extension's function has an address. Without a platform, `clGetExtensionFunctionAddress` is asked.
#[track_caller]
pub fn function_exists(platform: Option<Platform>, name: &str) -> ClResult<bool> {
    let name = c_string(name);
    // SAFETY: the name ends in NUL, and the address is not used.
    let address = unsafe {
        match platform {
            Some(platform) => {
                cl_raw!(clGetExtensionFunctionAddressForPlatform(platform.0.raw(), name.as_ptr()))?
            }
            None => cl_raw!(clGetExtensionFunctionAddress(name.as_ptr()))?,
        }
    };
    Ok(!address.is_null())
}
