//! The queries about a kernel's sub-groups.

use super::{
    ClError, ClResult, Kernel,
    consts::*,
    error::{self, WRONG_SIZE},
    extension::extension_functions,
    list,
};
use crate::cl_call;
use std::ffi::c_void;

const KHR: &str = "clGetKernelSubGroupInfoKHR";

extension_functions! {
    fn clGetKernelSubGroupInfoKHR(kernel: cl_kernel, device: cl_device_id, name: u32, input_size: usize,
        input: *const c_void, room: usize, answer: *mut c_void, size: *mut usize) -> i32;
}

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

    /// Asks the function of `cl_khr_subgroups` about groups of size `local`.
    #[track_caller]
    pub fn sub_group_info_khr(&self, name: u32, local: &[usize]) -> ClResult<usize> {
        let (mut answer, mut size) = (usize::MAX, usize::MAX);
        let (owner, len, room) = (&self.context, size_of_val(local), size_of::<usize>());
        let (kernel, device) = (self.raw(), owner.devices()[0].raw());
        let (from, to) = (list(local).cast(), (&raw mut answer).cast());
        // SAFETY: the handles are alive, the input is a whole slice, and the answer and its size are locals.
        let code = unsafe {
            clGetKernelSubGroupInfoKHR(owner, kernel, device, name, len, from, room, to, &raw mut size)?
        };
        error::status(KHR, code)?;
        if size == room { Ok(answer) } else { Err(ClError::new(KHR, WRONG_SIZE)) }
    }
}
