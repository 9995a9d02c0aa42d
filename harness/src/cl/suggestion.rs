//! `cl_khr_suggested_local_work_size`.
//!
//! The core call of OpenCL 3.1 is not made. Older loaders do not export it, and the dispatch table of a driver that
//! reports 3.1 may end before it.

use super::{ClResult, Kernel, Queue, consts::*, error, extension::extension_functions};
use crate::types::Range;
use std::ptr;

extension_functions! {
    fn clGetKernelSuggestedLocalWorkSizeKHR(queue: cl_command_queue, kernel: cl_kernel, dims: u32,
        offset: *const usize, global: *const usize, local: *mut usize) -> i32;
}

impl Kernel {
    /// The local size that the driver would choose for `range`. Beyond its dimensions the answer is `usize::MAX`,
    /// unless the driver wrote there.
    #[track_caller]
    pub fn suggested_size(&self, queue: &Queue, range: &Range) -> ClResult<[usize; 3]> {
        assert!(range.dims <= 3, "{} dimensions", range.dims);
        let offset = range.offset.as_ref().map_or(ptr::null(), |offset| offset.as_ptr());
        let (dims, global, mut local) = (range.dims as u32, range.global.as_ptr(), [usize::MAX; 3]);
        let _kept = self.bindings.keep();
        let (queue, kernel, place) = (queue.raw(), self.raw(), local.as_mut_ptr());
        // SAFETY: the handles are alive, and each array has an entry per dimension.
        let code = unsafe {
            clGetKernelSuggestedLocalWorkSizeKHR(&self.context, queue, kernel, dims, offset, global, place)?
        };
        error::status("clGetKernelSuggestedLocalWorkSizeKHR", code).map(|()| local)
    }
}
