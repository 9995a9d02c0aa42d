//! The commands of OpenCL 1.0 that later versions deprecate or leave optional.

use super::{
    Buffer, ClResult, Enqueue, Enqueued, Event, Kernel, Queue,
    enqueue::{launch, submit},
    list,
};
use crate::cl_call;
use std::{ffi::c_void, ptr};

impl Queue {
    /// Calls `clEnqueueBarrier`.
    #[track_caller]
    pub fn legacy_barrier(&self) -> ClResult<()> {
        // SAFETY: the handle is alive.
        unsafe { cl_call!(clEnqueueBarrier(self.raw())) }
    }

    /// Calls `clEnqueueWaitForEvents`.
    #[track_caller]
    pub fn legacy_wait_for(&self, events: &[&Event]) -> ClResult<()> {
        let handles = Vec::from_iter(events.iter().map(|event| event.raw()));
        // SAFETY: the count is that of the list, whose events are alive.
        unsafe { cl_call!(clEnqueueWaitForEvents(self.raw(), handles.len() as u32, list(&handles))) }
    }
}

/// The arguments of a native copy. The driver replaces each buffer by the address of its contents.
#[repr(C)]
struct NativeCopy {
    from: *mut c_void,
    to: *mut c_void,
    bytes: usize,
}

extern "C" fn native_copy(arguments: *mut c_void) {
    // SAFETY: this is the driver's copy of a `NativeCopy`, whose buffers both have `bytes` bytes.
    unsafe {
        let NativeCopy { from, to, bytes } = arguments.cast::<NativeCopy>().read_unaligned();
        // Two buffers overlap if they share a parent or host memory.
        ptr::copy(from.cast::<u8>(), to.cast(), bytes);
    }
}

impl<'q> Enqueue<'q> {
    /// Calls `clEnqueueMarker`, which has no wait list.
    #[track_caller]
    pub fn legacy_marker(mut self) -> ClResult<Enqueued<'q>> {
        let (count, _, event) = self.tail();
        assert_eq!(count, 0, "clEnqueueMarker takes no wait list");
        // SAFETY: the queue is alive, and the event is NULL or a field of `self`.
        unsafe { cl_call!(clEnqueueMarker(self.raw_queue, event))? };
        self.done("clEnqueueMarker")
    }

    /// Launches one work-item of a kernel whose arguments are set.
    #[track_caller]
    pub fn task(self, kernel: &Kernel) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handles are alive.
        unsafe { launch!(self, clEnqueueTask(kernel)) }
    }

    /// Runs a native kernel that copies one whole buffer to another.
    #[track_caller]
    pub fn native_copy(self, from: &Buffer<u8>, to: &Buffer<u8>) -> ClResult<Enqueued<'q>> {
        assert!(from.raw() != to.raw() && from.len() == to.len(), "two buffers of one size");
        let mut arguments = NativeCopy { from: from.raw(), to: to.raw(), bytes: to.len() };
        let (start, size, buffers) = (&raw mut arguments, size_of::<NativeCopy>(), [from.raw(), to.raw()]);
        // SAFETY: the places lie in the arguments, which the driver copies during the call.
        unsafe {
            let places =
                [&raw const (*start).from, &raw const (*start).to].map(|place| place.cast::<c_void>());
            let (buffers, places) = (buffers.as_ptr(), places.as_ptr().cast_mut());
            submit!(self, clEnqueueNativeKernel(Some(native_copy), start.cast(), size, 2, buffers, places))
        }
    }
}
