//! The queries about a kernel's sub-groups.

use super::{
    ClError, ClResult, Kernel,
    consts::*,
    error::{self, WRONG_SIZE},
    list,
    trace::{Index, recorded, word},
};
use crate::{cl_call, cl_raw};
use std::{ffi::c_void, mem};

const KHR: &str = "clGetKernelSubGroupInfoKHR";

type Ask = unsafe extern "C" fn(
    cl_kernel,
    cl_device_id,
    u32,
    usize,
    *const c_void,
    usize,
    *mut c_void,
    *mut usize,
) -> i32;

impl Kernel {
    /// Calls `clGetKernelSubGroupInfo` on the context's first device, with room for `len` answers.
    /// An empty `input` is passed as NULL.
    #[track_caller]
    pub fn sub_group_info(&self, name: u32, input: &[usize], len: usize) -> ClResult<Vec<usize>> {
        let (mut answer, mut size) = (vec![usize::MAX; len], usize::MAX);
        let (device, room) = (self.context.devices()[0].raw(), size_of_val(&answer[..]));
        let (from, to) = (list(input).cast(), answer.as_mut_ptr().cast());
        // SAFETY: the kernel is alive, both sizes are those of their slices, and `size` is a local.
        unsafe {
            cl_call!(clGetKernelSubGroupInfo(
                self.raw(),
                device,
                name,
                size_of_val(input),
                from,
                room,
                to,
                &raw mut size
            ))?;
        }
        if size == room { Ok(answer) } else { Err(ClError::new("clGetKernelSubGroupInfo", WRONG_SIZE)) }
    }

    /// Asks the function of `cl_khr_subgroups` about groups of size `local`. A trace shows it as the core call.
    #[track_caller]
    pub fn sub_group_info_khr(&self, name: u32, local: &[usize]) -> ClResult<usize> {
        let device = self.context.devices()[0];
        let (platform, function) = (device.platform()?, c"clGetKernelSubGroupInfoKHR");
        // SAFETY: the platform is alive, and the name ends in NUL.
        let address = unsafe {
            cl_raw!(clGetExtensionFunctionAddressForPlatform(platform.0.raw(), function.as_ptr()))?
        };
        // SAFETY: the address is NULL, or that of the function of this name, which has this type.
        let ask = unsafe { mem::transmute::<*mut c_void, Option<Ask>>(address) };
        let ask = ask.ok_or(ClError::new(KHR, error::NOT_EXPORTED))?;
        let (mut answer, mut size) = (usize::MAX, usize::MAX);
        let (kernel, device, len, room) = (self.raw(), device.raw(), size_of_val(local), size_of::<usize>());
        let (from, to, told) =
            (list(local).cast::<c_void>(), (&raw mut answer).cast::<c_void>(), &raw mut size);
        let words =
            [word(kernel), word(device), word(name), word(len), word(from), word(room), word(to), word(told)];
        // SAFETY: the handles are alive, the input is a whole slice, and the answer and its size are locals.
        let code = unsafe {
            recorded(Index::clGetKernelSubGroupInfo, &words, || {
                ask(kernel, device, name, len, from, room, to, told)
            })
        };
        error::status(KHR, code)?;
        if size == room { Ok(answer) } else { Err(ClError::new(KHR, WRONG_SIZE)) }
    }
}
