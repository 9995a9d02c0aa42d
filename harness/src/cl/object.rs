//! The rarer calls on memory objects: properties, migration and destructor callbacks, and the forms that
//! only negative tests need.

use super::{Buffer, ClResult, Context, Enqueue, Enqueued, Ptr, consts::*, enqueue::submit, list};
use crate::{cl_call, cl_create};
use bytemuck::Pod;
use std::{ffi::c_void, ptr};

extern "C" fn call_destructor<F: Fn(usize)>(object: *mut c_void, callback: *mut c_void) {
    // SAFETY: this is the pointer that was registered, to an `F` that is never freed.
    let callback = unsafe { &*callback.cast::<F>() };
    callback(object as usize);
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
    /// For negative tests: the NULL handle.
    pub fn null(context: &Context) -> Self {
        Self::own(context, ptr::null_mut(), 0, Ptr::NULL)
    }

    /// Calls `clCreateBufferWithProperties` (3.0). The list ends in 0, or is empty and passed as NULL.
    #[track_caller]
    pub fn with_properties(context: &Context, properties: &[u64], flags: u64, len: usize) -> ClResult<Self> {
        assert!(properties.last().is_none_or(|&last| last == 0), "the list has no end");
        let (properties, bytes) = (list(properties), len * size_of::<T>());
        // SAFETY: the context is alive, and the list is NULL or ends in 0.
        let handle = unsafe {
            cl_create!(clCreateBufferWithProperties(
                context.raw(),
                properties,
                flags,
                bytes,
                ptr::null_mut()
            ))?
        };
        Ok(Self::own(context, handle, len, Ptr::NULL))
    }

    /// A `CL_MEM_*` query whose answer is an array.
    #[track_caller]
    pub fn info_vec<U: Pod>(&self, name: u32) -> ClResult<Vec<U>> {
        super::Info::info_vec(&*self.object, name)
    }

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

impl<'q> Enqueue<'q> {
    #[track_caller]
    pub fn migrate<T: Pod>(
        self,
        objects: &[&Buffer<T>],
        flags: cl_mem_migration_flags,
    ) -> ClResult<Enqueued<'q>> {
        // Leaked, since the specification does not say that this list may be reused once the call returns.
        let handles = Vec::from_iter(objects.iter().map(|object| object.raw())).leak();
        // SAFETY: the count is that of the list, whose objects are alive.
        unsafe { submit!(self, clEnqueueMigrateMemObjects(handles.len() as u32, list(handles), flags)) }
    }

    /// For negative tests: reads one byte to NULL.
    #[track_caller]
    pub fn read_to_null(self, buffer: &Buffer<u8>) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handle is alive, and the driver must refuse NULL.
        unsafe { submit!(self, clEnqueueReadBuffer(buffer.raw(), CL_TRUE, 0, 1, ptr::null_mut())) }
    }

    /// For negative tests: writes one byte from NULL.
    #[track_caller]
    pub fn write_from_null(self, buffer: &Buffer<u8>) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handle is alive, and the driver must refuse NULL.
        unsafe { submit!(self, clEnqueueWriteBuffer(buffer.raw(), CL_TRUE, 0, 1, ptr::null())) }
    }

    /// For negative tests: unmaps any address.
    #[track_caller]
    pub fn unmap_address(self, buffer: &Buffer<u8>, address: &Ptr) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handle and the memory are alive, and the driver must refuse an address that it did not map.
        unsafe { submit!(self, clEnqueueUnmapMemObject(buffer.raw(), address.raw())) }
    }
}
