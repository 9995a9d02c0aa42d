//! Pipes (2.0).

use super::{Arg, Buffer, ClResult, Context, Kernel, closed, info::impl_info};
use crate::cl_create;
use std::ptr;

/// A pipe. Clones share it. [`Info`](super::Info) gives the `CL_PIPE_*` queries.
#[derive(Clone)]
pub struct Pipe(Buffer<u8>);

impl_info!(Pipe, clGetPipeInfo, |pipe| pipe.0.raw());

impl Pipe {
    /// An empty pipe with room for `capacity` packets of `bytes` each.
    #[track_caller]
    pub fn new(context: &Context, bytes: usize, capacity: usize) -> ClResult<Self> {
        let [bytes, capacity] = [bytes, capacity].map(|it| u32::try_from(it).expect("it fits a cl_uint"));
        Self::create(context, 0, [bytes, capacity], &[])
    }

    /// Calls `clCreatePipe` with exactly these arguments. An empty list is passed as NULL.
    #[track_caller]
    pub fn create(context: &Context, flags: u64, sizes: [u32; 2], properties: &[isize]) -> ClResult<Self> {
        let list = closed(properties);
        let properties = if properties.is_empty() { ptr::null() } else { list.as_ptr() };
        // SAFETY: the context is alive, and the list is NULL or ends in 0.
        let handle =
            unsafe { cl_create!(clCreatePipe(context.raw(), flags, sizes[0], sizes[1], properties))? };
        Ok(Self(Buffer::own(context, handle, 0, None)))
    }

    /// For negative tests: calls `clCreatePipe` with NULL as the context.
    #[track_caller]
    pub fn without_context() -> ClResult<()> {
        // SAFETY: the driver must refuse NULL.
        unsafe { cl_create!(clCreatePipe(ptr::null_mut(), 0, 4, 4, ptr::null())) }.map(drop)
    }

    /// For negative tests: another memory object, or NULL, in the place of a pipe.
    pub fn posing(buffer: &Buffer<u8>) -> Self {
        Self(buffer.clone())
    }

    /// The pipe as a memory object of no elements, for the calls that all those share.
    pub fn as_memory(&self) -> &Buffer<u8> {
        &self.0
    }
}

impl Arg for Pipe {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        self.0.set(kernel, index)
    }
}
