//! Destructor callbacks of contexts and buffers.

use super::{Buffer, ClResult, Context};
use crate::{base::trace::in_callback, cl_call};
use bytemuck::Pod;
use std::ffi::c_void;

extern "C" fn call_destructor<F: Fn(usize)>(object: *mut c_void, callback: *mut c_void) {
    // SAFETY: this is the pointer that was registered, to an `F` that is never freed.
    let body = unsafe { &*callback.cast::<F>() };
    in_callback(callback as usize, None, || body(object as usize));
}

impl Context {
    /// Registers a destructor callback (3.0), which is given the handle and is leaked.
    #[track_caller]
    pub fn on_destroy<F: Fn(usize) + Send + Sync + 'static>(&self, callback: F) -> ClResult<()> {
        let callback = Box::into_raw(Box::new(callback)).cast();
        // SAFETY: the handle is alive, and the function is given the `F` that it expects.
        unsafe { cl_call!(clSetContextDestructorCallback(self.raw(), Some(call_destructor::<F>), callback)) }
    }
}

impl<T: Pod> Buffer<T> {
    /// Registers a destructor callback, which is given the handle and is leaked.
    #[track_caller]
    pub fn on_destroy<F: Fn(usize) + Send + Sync + 'static>(&self, callback: F) -> ClResult<()> {
        let callback = Box::into_raw(Box::new(callback)).cast();
        // SAFETY: the handle is alive, and the function is given the `F` that it expects.
        unsafe {
            cl_call!(clSetMemObjectDestructorCallback(self.raw(), Some(call_destructor::<F>), callback))
        }
    }
}
