//! The queries about a kernel's sub-groups.

use super::{ClError, ClResult, Kernel, error::WRONG_SIZE, list};
use crate::cl_call;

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
}
