//! The commands on unified shared memory.

use crate::cl::{
    ClResult, Enqueue, Enqueued, Ptr, consts::*, error::status, extension::extension_functions, list,
};
use std::ffi::c_void;

extension_functions! {
    fn clEnqueueMemFillINTEL(queue: cl_command_queue, to: *mut c_void, pattern: *const u8, pattern_size: usize,
        size: usize, count: u32, wait_list: *const cl_event, event: *mut cl_event) -> i32;
    fn clEnqueueMemcpyINTEL(queue: cl_command_queue, blocking: cl_bool, to: *mut c_void, from: *mut c_void,
        size: usize, count: u32, wait_list: *const cl_event, event: *mut cl_event) -> i32;
    fn clEnqueueMigrateMemINTEL(queue: cl_command_queue, start: *mut c_void, size: usize, flags: u64, count: u32,
        wait_list: *const cl_event, event: *mut cl_event) -> i32;
    fn clEnqueueMemAdviseINTEL(queue: cl_command_queue, start: *mut c_void, size: usize, advice: u32, count: u32,
        wait_list: *const cl_event, event: *mut cl_event) -> i32;
}

/// Calls one of them with the queue first, and the wait list and event last. Needs `unsafe`.
macro_rules! submit {
    ($command:ident, $name:ident($($arg:expr),*)) => {{
        let mut command = $command;
        let (count, wait_list, event) = command.tail();
        let code = $name(command.queue.context(), command.raw_queue, $($arg,)* count, wait_list, event)?;
        status(stringify!($name), code)?;
        command.done(stringify!($name))
    }};
}

impl<'q> Enqueue<'q> {
    /// Either side may be any host memory.
    #[track_caller]
    pub fn usm_copy(self, to: &Ptr, from: &Ptr, bytes: usize) -> ClResult<Enqueued<'q>> {
        let (blocking, to, from) = (self.blocking, self.target(to, bytes), self.source(from, bytes));
        // SAFETY: both ranges are in bounds, and are freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueMemcpyINTEL(blocking, to, from, bytes)) }
    }

    /// Repeats `pattern` over `bytes`; an empty pattern is passed as NULL.
    #[track_caller]
    pub fn usm_fill(self, to: &Ptr, pattern: &[u8], bytes: usize) -> ClResult<Enqueued<'q>> {
        self.usm_fill_claiming(to, pattern, pattern.len(), bytes)
    }

    /// For negative tests: a fill that passes `claimed` as the pattern's size.
    #[track_caller]
    pub fn usm_fill_claiming(
        self,
        to: &Ptr,
        pattern: &[u8],
        claimed: usize,
        bytes: usize,
    ) -> ClResult<Enqueued<'q>> {
        assert!(pattern.is_empty() || claimed <= pattern.len(), "the pattern is shorter");
        let to = self.target(to, bytes);
        // SAFETY: the range is in bounds and outlives the command; the pattern is NULL or as long as claimed.
        unsafe { submit!(self, clEnqueueMemFillINTEL(to, list(pattern), claimed, bytes)) }
    }

    /// Before version 1.2.0 of the extension, `flags` may not be 0.
    #[track_caller]
    pub fn usm_migrate(self, start: &Ptr, bytes: usize, flags: u64) -> ClResult<Enqueued<'q>> {
        let start = self.target(start, bytes);
        // SAFETY: the range is in bounds, and is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueMigrateMemINTEL(start, bytes, flags)) }
    }

    #[track_caller]
    pub fn usm_advise(self, start: &Ptr, bytes: usize, advice: u32) -> ClResult<Enqueued<'q>> {
        let start = self.source(start, bytes);
        // SAFETY: the range is in bounds, and is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueMemAdviseINTEL(start, bytes, advice)) }
    }
}
