//! The handle of a recorded kernel, and the values that its arguments can be updated to.

use super::{CommandBuffer, Raw, claims::MUTABLE};
use crate::cl::{
    Arg, Buffer, ClResult, Handle, Image, Info, Kernel, Local, Ptr, Sampler, error::status,
    extension::extension_functions,
};
use bytemuck::Pod;
use std::ptr;

extension_functions! {
    fn clGetMutableCommandInfoKHR(command: Raw, name: u32, size: usize, value: Raw, size_ret: *mut usize) -> i32;
}

/// A command that can be updated. It keeps its command buffer alive.
pub struct MutableCommand {
    pub(super) buffer: CommandBuffer,
    handle: Handle,
}

impl MutableCommand {
    pub(super) fn of(buffer: &CommandBuffer, handle: Raw) -> Self {
        Self { buffer: CommandBuffer(buffer.0.clone()), handle: Handle(handle) }
    }

    /// For negative tests.
    pub fn null(buffer: &CommandBuffer) -> Self {
        Self::of(buffer, ptr::null_mut())
    }

    pub fn raw(&self) -> Raw {
        self.handle.raw()
    }
}

impl Info for MutableCommand {
    const CALL: &'static str = "clGetMutableCommandInfoKHR";

    unsafe fn query(&self, name: u32, size: usize, value: Raw, size_ret: *mut usize) -> ClResult<()> {
        let context = self.buffer.context_with(MUTABLE);
        // SAFETY: the version is known, the handle is alive or NULL, and the caller vouches for the pointers.
        status(Self::CALL, unsafe {
            clGetMutableCommandInfoKHR(context, self.raw(), name, size, value, size_ret)?
        })
    }
}

/// A kernel's argument as data, which a kernel and an update both take.
#[derive(Clone)]
pub enum Value {
    Bytes(Vec<u8>),
    /// This many bytes of local memory.
    Local(usize),
    /// A buffer, an image, a pipe or NULL.
    Object(Buffer<u8>),
    Svm(Ptr),
    Sampler(Sampler),
}

impl Value {
    pub fn plain<T: Pod>(value: T) -> Self {
        Self::Bytes(bytemuck::bytes_of(&value).into())
    }
}

impl<T: Pod> From<&Buffer<T>> for Value {
    fn from(buffer: &Buffer<T>) -> Self {
        Self::Object(buffer.cast())
    }
}

impl From<&Image> for Value {
    fn from(image: &Image) -> Self {
        image.object().into()
    }
}

impl From<&Sampler> for Value {
    fn from(sampler: &Sampler) -> Self {
        Self::Sampler(sampler.clone())
    }
}

impl Arg for Value {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        match self {
            Self::Bytes(bytes) => kernel.set_bytes(index, bytes),
            Self::Local(bytes) => Local(*bytes).set(kernel, index),
            Self::Object(object) => object.set(kernel, index),
            Self::Svm(pointer) => pointer.set(kernel, index),
            Self::Sampler(sampler) => sampler.set(kernel, index),
        }
    }
}
