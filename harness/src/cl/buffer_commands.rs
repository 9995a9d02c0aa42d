//! The commands on runs of a buffer's elements.

use super::{
    Buffer, ClResult, Enqueue, Enqueued, Handle, Mapping, Memory, Ptr, consts::*, enqueue::submit, list,
    size_of_many,
};
use crate::cl_create;
use bytemuck::Pod;
use std::{marker::PhantomData, ptr};

impl<'q> Enqueue<'q> {
    /// Fills `to` from the buffer, starting at `offset`.
    #[track_caller]
    pub fn read<T: Pod>(self, from: &Buffer<T>, offset: usize, to: &Memory<T>) -> ClResult<Enqueued<'q>> {
        let (blocking, offset) = (self.blocking, offset * size_of::<T>());
        let host = self.target(&to.ptr(), to.bytes());
        // SAFETY: the size is that of `to`, which is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueReadBuffer(from.raw(), blocking, offset, to.bytes(), host)) }
    }

    /// Writes all of `from` to the buffer, starting at `offset`.
    #[track_caller]
    pub fn write<T: Pod>(self, to: &Buffer<T>, offset: usize, from: &Memory<T>) -> ClResult<Enqueued<'q>> {
        let (blocking, offset) = (self.blocking, offset * size_of::<T>());
        let host = self.source(&from.ptr(), from.bytes());
        // SAFETY: the size is that of `from`, which is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueWriteBuffer(to.raw(), blocking, offset, from.bytes(), host)) }
    }

    /// Copies between buffers, each given with its offset.
    #[track_caller]
    pub fn copy<T: Pod>(
        self,
        from: (&Buffer<T>, usize),
        to: (&Buffer<T>, usize),
        len: usize,
    ) -> ClResult<Enqueued<'q>> {
        let [from_offset, to_offset, bytes] = [from.1, to.1, len].map(|count| count * size_of::<T>());
        // SAFETY: the handles are alive, and no host memory is involved.
        unsafe { submit!(self, clEnqueueCopyBuffer(from.0.raw(), to.0.raw(), from_offset, to_offset, bytes)) }
    }

    /// Repeats `pattern` over `len` elements; an empty pattern is passed as NULL.
    #[track_caller]
    pub fn fill<T: Pod>(
        self,
        to: &Buffer<T>,
        pattern: &[T],
        offset: usize,
        len: usize,
    ) -> ClResult<Enqueued<'q>> {
        let (offset, bytes) = (offset * size_of::<T>(), len * size_of::<T>());
        // SAFETY: the pattern's size is the slice's, and the driver must copy it during the call.
        unsafe {
            submit!(
                self,
                clEnqueueFillBuffer(to.raw(), list(pattern).cast(), size_of_val(pattern), offset, bytes)
            )
        }
    }

    #[track_caller]
    pub fn map<T: Pod>(
        mut self,
        buffer: &Buffer<T>,
        flags: u64,
        offset: usize,
        len: usize,
    ) -> ClResult<(Mapping<T>, Enqueued<'q>)> {
        let (queue, blocking, offset, bytes) =
            (self.raw_queue, self.blocking, offset * size_of::<T>(), size_of_many::<T>(len));
        let (count, events, event) = self.tail();
        // SAFETY: the handles are alive, and the mapping keeps the buffer alive.
        let start = unsafe {
            cl_create!(clEnqueueMapBuffer(
                queue,
                buffer.raw(),
                blocking,
                flags,
                offset,
                bytes,
                count,
                events,
                event
            ))?
        };
        let mapping =
            Mapping { object: buffer.object.clone(), start: Handle(start), len, element: PhantomData };
        Ok((mapping, self.done("clEnqueueMapBuffer")?))
    }

    #[track_caller]
    pub fn unmap<T: Pod>(self, mapping: Mapping<T>) -> ClResult<Enqueued<'q>> {
        // SAFETY: the pointer came from mapping this object, and the mapping is consumed.
        unsafe { submit!(self, clEnqueueUnmapMemObject(mapping.object.handle.raw(), mapping.raw())) }
    }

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

    /// For negative tests: unmaps an address of the test's own memory.
    #[track_caller]
    pub fn unmap_address(self, buffer: &Buffer<u8>, address: &Ptr) -> ClResult<Enqueued<'q>> {
        let address = self.source(address, 0);
        // SAFETY: the handle is alive. If this ends a mapping, that lies in host memory which it keeps alive.
        unsafe { submit!(self, clEnqueueUnmapMemObject(buffer.raw(), address)) }
    }
}
