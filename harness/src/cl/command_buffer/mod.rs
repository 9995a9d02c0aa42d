//! Command buffers: `cl_khr_command_buffer`, its mutable dispatch and its multi-device extension.
//!
//! Their signatures changed between versions, so a case needs [`Need::command_buffers`] or one of its like, and a
//! call in any other version panics. A command buffer keeps alive whatever its commands use and the driver need not.
//!
//! [`Need::command_buffers`]: crate::device::Need::command_buffers

mod claims;
mod commands;
mod mutable;
mod record;
mod replay;
mod update;

pub use claims::{Claims, Revision};
pub use mutable::{MutableCommand, Value};
pub use record::{Record, Recorded, SyncPoint};
pub use update::{Malformed, Update};

use super::{
    ClResult, Context, Handle, Info, Queue,
    bindings::Resource,
    closed,
    consts::*,
    error::{UNWRITTEN, created, status},
    extension::extension_functions,
    list,
};
use crate::base::{lock, trace::cleaning_up};
use claims::NamedVersion;
use std::{
    ffi::c_void,
    mem, ptr,
    sync::{Arc, Mutex},
};

/// `CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR`, for which `opencl-sys` has a wrong number.
pub const BUFFER_ASSERTS: u64 = 0x12b7;
/// The state of a command buffer that has been enqueued and is not complete, before [`Revision::NEVER_PENDING`].
pub const STATE_PENDING: u32 = 2;

type Raw = *mut c_void;

extension_functions! {
    fn clCreateCommandBufferKHR(count: u32, queues: *const Raw, properties: *const u64, code: *mut i32) -> Raw;
    fn clRetainCommandBufferKHR(buffer: Raw) -> i32;
    fn clReleaseCommandBufferKHR(buffer: Raw) -> i32;
    fn clFinalizeCommandBufferKHR(buffer: Raw) -> i32;
    fn clGetCommandBufferInfoKHR(buffer: Raw, name: u32, size: usize, value: Raw, size_ret: *mut usize) -> i32;
}

/// What must outlive a command buffer and its submissions.
#[derive(Clone, Default)]
struct Kept {
    /// What commands name without the driver's keeping it: arguments and SVM.
    named: Vec<Arc<dyn Resource>>,
    others: Vec<Arc<dyn Send + Sync>>,
}

struct Object {
    handle: Handle,
    context: Context,
    revision: Revision,
    extensions: Vec<NamedVersion>,
    first_queue: Handle,
    kept: Mutex<Kept>,
}

/// A command buffer. Dropping it and its [`MutableCommand`]s releases it at once, and then waits for all commands.
pub struct CommandBuffer(Arc<Object>);

impl CommandBuffer {
    /// A command buffer with these `CL_COMMAND_BUFFER_*` flags. Without any, the properties are NULL.
    #[track_caller]
    pub fn new(queues: &[&Queue], flags: u64) -> ClResult<Self> {
        let properties = [CL_COMMAND_BUFFER_FLAGS_KHR, flags];
        Self::with_properties(queues, (flags != 0).then_some(&properties))
    }

    /// `properties` are names and values, to which the final 0 is added.
    #[track_caller]
    pub fn with_properties(queues: &[&Queue], properties: Option<&[u64]>) -> ClResult<Self> {
        let listed = Vec::from_iter(queues.iter().copied().map(Some));
        Self::create(queues[0].context(), queues.len() as u32, &listed, properties)
    }

    /// Calls `clCreateCommandBufferKHR` with exactly these arguments. `None` and an empty list are NULL.
    #[track_caller]
    pub fn create(
        context: &Context,
        count: u32,
        queues: &[Option<&Queue>],
        properties: Option<&[u64]>,
    ) -> ClResult<Self> {
        assert!(queues.is_empty() || count as usize <= queues.len(), "the list is shorter");
        let handles = Vec::from_iter(queues.iter().map(|queue| queue.map_or(ptr::null_mut(), Queue::raw)));
        let (unborn, properties) = (Self::null(context)?, properties.map(closed).unwrap_or_default());
        let mut code = UNWRITTEN;
        // SAFETY: the version is known, the queues are alive or NULL, the properties end, and `code` is a local.
        let handle = unsafe {
            clCreateCommandBufferKHR(context, count, list(&handles), list(&properties), &raw mut code)?
        };
        let handle = created("clCreateCommandBufferKHR", handle, code)?;
        Ok(unborn.sibling(handle, &Vec::from_iter(queues.iter().flatten().copied())))
    }

    /// For negative tests: the NULL command buffer of the context's platform.
    #[track_caller]
    pub fn null(context: &Context) -> ClResult<Self> {
        let extensions = cleaning_up(|| context.devices()[0].info_vec(CL_DEVICE_EXTENSIONS_WITH_VERSION))?;
        let revision = Revision::known(&extensions, claims::BASE).expect("the case needs command buffers");
        let (handle, context, kept) = (Handle(ptr::null_mut()), context.clone(), Mutex::default());
        Ok(Self(Arc::new(Object { handle, context, revision, extensions, first_queue: handle, kept })))
    }

    /// Owns a new command buffer of the same context, which keeps all that this one does.
    fn sibling(&self, handle: Raw, queues: &[&Queue]) -> Self {
        let mut kept = lock(&self.0.kept).clone();
        // The first queue is at hand whenever it is used. The context waits for the others only while they live.
        let from = usize::from(self.revision() >= Revision::RETAINS);
        kept.others.extend(queues.iter().skip(from).map(|queue| queue.0.clone() as _));
        Self(Arc::new(Object {
            handle: Handle(handle),
            context: self.0.context.clone(),
            revision: self.revision(),
            extensions: self.0.extensions.clone(),
            first_queue: Handle(queues.first().map_or(ptr::null_mut(), |queue| queue.raw())),
            kept: Mutex::new(kept),
        }))
    }

    pub fn raw(&self) -> cl_command_buffer_khr {
        self.0.handle.raw()
    }

    pub fn revision(&self) -> Revision {
        self.0.revision
    }

    /// The context, for a call of a layered extension.
    #[track_caller]
    fn context_with(&self, extension: &str) -> &Context {
        assert!(Revision::known(&self.0.extensions, extension).is_some(), "the case needs {extension}");
        &self.0.context
    }

    /// Starts a command: for the NULL queue, with a sync point, and with no wait list, properties or handle.
    pub fn record(&self) -> Record<'_> {
        Record::new(self)
    }

    #[track_caller]
    pub fn finalize(&self) -> ClResult<()> {
        // SAFETY: the version is known, and the handle is alive or NULL.
        status("clFinalizeCommandBufferKHR", unsafe {
            clFinalizeCommandBufferKHR(&self.0.context, self.raw())?
        })
    }

    /// Retains the command buffer, calls `meanwhile`, and releases that reference. No user event may be unset.
    #[track_caller]
    pub fn while_retained<R>(&self, meanwhile: impl FnOnce() -> R) -> ClResult<R> {
        // SAFETY: the version is known, and the handle is alive or NULL.
        status("clRetainCommandBufferKHR", unsafe {
            clRetainCommandBufferKHR(&self.0.context, self.raw())?
        })?;
        let result = meanwhile();
        // SAFETY: this is the reference that was taken above.
        unsafe { release(&self.0.context, self.raw()) }.map(|()| result)
    }

    /// For negative tests: releases NULL.
    #[track_caller]
    pub fn release_null(context: &Context) -> ClResult<()> {
        // SAFETY: the version is known, and the driver must refuse NULL.
        unsafe { release(context, Self::null(context)?.raw()) }
    }
}

/// # Safety
/// The version is known, and the handle is NULL or a reference that is not used again.
#[track_caller]
unsafe fn release(context: &Context, handle: Raw) -> ClResult<()> {
    // SAFETY: the caller vouches for it.
    status("clReleaseCommandBufferKHR", unsafe { clReleaseCommandBufferKHR(context, handle)? })
}

impl Info for CommandBuffer {
    const CALL: &'static str = "clGetCommandBufferInfoKHR";

    unsafe fn query(&self, name: u32, size: usize, value: Raw, size_ret: *mut usize) -> ClResult<()> {
        // SAFETY: the version is known, the handle is alive or NULL, and the caller vouches for the pointers.
        let code =
            unsafe { clGetCommandBufferInfoKHR(&self.0.context, self.raw(), name, size, value, size_ret)? };
        status(Self::CALL, code)
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        let (handle, kept) = (self.handle, mem::take(&mut *lock(&self.kept)));
        if handle.raw().is_null() {
            return;
        }
        self.context.release(move |context| {
            // SAFETY: this is the wrapper's own reference, and it is not used again.
            let released = unsafe { release(context, handle.raw()) };
            let finished = context.finish_all();
            drop(kept);
            released.and(finished)
        });
    }
}
