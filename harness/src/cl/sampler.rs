//! Samplers.

use super::{Arg, ClResult, Context, Handle, Kernel, bindings::Resource, closed, consts::*, info::impl_info};
use crate::{cl_call, cl_create};
use std::{ptr, sync::Arc};

/// A sampler. It is a kernel argument as it stands. A clone shares the reference.
#[derive(Clone)]
pub struct Sampler(pub(super) Arc<SamplerObject>);

pub(super) struct SamplerObject {
    pub(super) handle: Handle,
    context: Context,
}

impl Resource for SamplerObject {}

impl_info!(Sampler, clGetSamplerInfo, |sampler| sampler.0.handle.raw());

impl Sampler {
    #[track_caller]
    pub fn new(context: &Context, normalized: bool, addressing: u32, filter: u32) -> ClResult<Self> {
        // SAFETY: the context is alive.
        let handle =
            unsafe { cl_create!(clCreateSampler(context.raw(), normalized.into(), addressing, filter))? };
        Ok(Self::own(context, handle))
    }

    /// Calls `clCreateSamplerWithProperties` (2.0). No properties are NULL; any others end in 0.
    #[track_caller]
    pub fn with_properties(context: &Context, properties: &[u64]) -> ClResult<Self> {
        let list = closed(properties);
        let list = if properties.is_empty() { ptr::null() } else { list.as_ptr() };
        // SAFETY: the context is alive, and the list is NULL or ends in 0.
        Ok(Self::own(context, unsafe { cl_create!(clCreateSamplerWithProperties(context.raw(), list))? }))
    }

    /// Calls `clRetainSampler`, and gives the new reference.
    #[track_caller]
    pub fn retain(&self) -> ClResult<Self> {
        // SAFETY: the handle is alive.
        unsafe { cl_call!(clRetainSampler(self.0.handle.raw()))? };
        Ok(Self::own(&self.0.context, self.0.handle.raw()))
    }

    fn own(context: &Context, handle: cl_sampler) -> Self {
        Self(Arc::new(SamplerObject { handle: Handle(handle), context: context.clone() }))
    }
}

impl Arg for Sampler {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        kernel.set_object(index, self.0.handle, self.0.clone())
    }
}

impl Drop for SamplerObject {
    fn drop(&mut self) {
        let handle = self.handle;
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        self.context.release(move |_| unsafe { cl_call!(clReleaseSampler(handle.raw())) });
    }
}
