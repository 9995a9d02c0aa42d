//! `cl_khr_suggested_local_work_size`.

use super::{
    ClError, ClResult, Kernel, Queue,
    consts::*,
    error,
    trace::{Index, recorded, word},
};
use crate::{cl_raw, types::Range};
use std::{ffi::c_void, mem, ptr};

const CALL: &str = "clGetKernelSuggestedLocalWorkSizeKHR";

type Suggest =
    unsafe extern "C" fn(cl_command_queue, cl_kernel, u32, *const usize, *const usize, *mut usize) -> i32;

impl Kernel {
    /// The local size that the driver would choose for `range`. Beyond its dimensions the answer is `usize::MAX`,
    /// unless the driver wrote there.
    #[track_caller]
    pub fn suggested_size(&self, queue: &Queue, range: &Range) -> ClResult<[usize; 3]> {
        assert!(range.dims <= 3, "{} dimensions", range.dims);
        let (platform, name) =
            (self.context.devices()[0].platform()?, c"clGetKernelSuggestedLocalWorkSizeKHR");
        // SAFETY: the platform is alive, and the name ends in NUL.
        let address =
            unsafe { cl_raw!(clGetExtensionFunctionAddressForPlatform(platform.0.raw(), name.as_ptr()))? };
        // SAFETY: the address is NULL, or that of the function of this name, which has this type.
        let suggest = unsafe { mem::transmute::<*mut c_void, Option<Suggest>>(address) };
        let suggest = suggest.ok_or(ClError::new(CALL, error::NOT_EXPORTED))?;
        let offset = range.offset.as_ref().map_or(ptr::null(), |offset| offset.as_ptr());
        let (dims, global, mut local) = (range.dims as u32, range.global.as_ptr(), [usize::MAX; 3]);
        let _kept = self.bindings.keep();
        let (queue, kernel, place) = (queue.raw(), self.raw(), local.as_mut_ptr());
        let words = [word(queue), word(kernel), word(dims), word(offset), word(global), word(place)];
        // SAFETY: the handles are alive, and each array has an entry per dimension.
        let code = unsafe {
            recorded(Index::clGetKernelSuggestedLocalWorkSizeKHR, words, |_| {
                suggest(queue, kernel, dims, offset, global, place)
            })
        };
        error::status(CALL, code).map(|()| local)
    }
}
