//! Command queues.

use super::{
    ClResult, Context, Device, Enqueue, Handle,
    bindings::Resource,
    consts::*,
    error::{UNWRITTEN, code_place, created, status},
    extension::extension_functions,
    info::impl_info,
};
use crate::{cl_call, cl_create, cl_raw};
use std::sync::Arc;

extension_functions! {
    fn clCreateCommandQueueWithPropertiesKHR(context: cl_context, device: cl_device_id, properties: *const u64,
        code: *mut i32) -> cl_command_queue;
}

/// A command queue. Dropping it waits for its commands.
pub struct Queue(pub(super) Arc<QueueObject>);

/// One reference to a queue, which a kernel shares if the queue is its argument.
pub(super) struct QueueObject {
    handle: Handle,
    context: Context,
}

impl Resource for QueueObject {}

impl_info!(Queue, clGetCommandQueueInfo, |queue| queue.raw());

impl Queue {
    /// A queue on the context's first device; `properties` are `CL_QUEUE_*` bits.
    #[track_caller]
    pub fn new(context: &Context, properties: u64) -> ClResult<Self> {
        Self::on(context, context.devices()[0], properties)
    }

    /// Calls `clCreateCommandQueue`.
    #[track_caller]
    pub fn on(context: &Context, device: Device, properties: u64) -> ClResult<Self> {
        let mut code = CL_INVALID_VALUE;
        // SAFETY: both handles are alive, and `code` is a local.
        let handle = unsafe {
            cl_raw!(clCreateCommandQueue(context.raw(), device.raw(), properties, code_place(&mut code)))?
        };
        status("clCreateCommandQueue", code).map(|()| Self::own(handle, context, true))
    }

    /// Calls `clCreateCommandQueueWithProperties` (2.0) with these names and values.
    #[track_caller]
    pub fn with_properties(context: &Context, device: Device, properties: &[(u32, u64)]) -> ClResult<Self> {
        let list =
            Vec::from_iter(properties.iter().flat_map(|&(name, value)| [name.into(), value]).chain([0]));
        // SAFETY: both handles are alive, and the list ends in 0.
        let handle = unsafe {
            cl_create!(clCreateCommandQueueWithProperties(context.raw(), device.raw(), list.as_ptr()))?
        };
        let on_device =
            properties.iter().any(|&(n, bits)| n == CL_QUEUE_PROPERTIES && bits & CL_QUEUE_ON_DEVICE != 0);
        Ok(Self::own(handle, context, !on_device))
    }

    /// Calls `clCreateCommandQueueWithProperties` (2.0) with NULL as the list.
    #[track_caller]
    pub fn without_properties(context: &Context, device: Device) -> ClResult<Self> {
        // SAFETY: both handles are alive, and the list may be NULL.
        let handle = unsafe {
            cl_create!(clCreateCommandQueueWithProperties(context.raw(), device.raw(), std::ptr::null()))?
        };
        Ok(Self::own(handle, context, true))
    }

    /// Calls `clCreateCommandQueueWithPropertiesKHR` for a queue on the host, with these bits or a NULL list.
    #[track_caller]
    pub fn by_extension(context: &Context, bits: Option<u64>) -> ClResult<Self> {
        let (device, mut code) = (context.devices()[0].raw(), UNWRITTEN);
        let list = bits.map(|bits| [CL_QUEUE_PROPERTIES.into(), bits, 0]);
        let list = list.as_ref().map_or(std::ptr::null(), |list| list.as_ptr());
        // SAFETY: the handles are alive, the list is NULL or ends in 0, and `code` is a local.
        let handle = unsafe {
            clCreateCommandQueueWithPropertiesKHR(context, context.raw(), device, list, &raw mut code)?
        };
        Ok(Self::own(created("clCreateCommandQueueWithPropertiesKHR", handle, code)?, context, true))
    }

    pub(super) fn own(handle: cl_command_queue, context: &Context, on_host: bool) -> Self {
        if on_host {
            context.state().queues.push(Handle(handle));
        }
        Self(Arc::new(QueueObject { handle: Handle(handle), context: context.clone() }))
    }

    pub fn raw(&self) -> cl_command_queue {
        self.0.handle.raw()
    }

    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Starts a command: not blocking, with an event and no wait list.
    pub fn enqueue(&self) -> Enqueue<'_> {
        Enqueue::new(self)
    }

    #[track_caller]
    pub fn flush(&self) -> ClResult<()> {
        // SAFETY: the handle is alive.
        unsafe { cl_call!(clFlush(self.raw())) }
    }

    #[track_caller]
    pub fn finish(&self) -> ClResult<()> {
        // SAFETY: the handle is alive.
        unsafe { cl_call!(clFinish(self.raw())) }
    }

    /// Retains the queue, calls `meanwhile`, and releases that reference. No user event may be unset.
    #[track_caller]
    pub fn while_retained<R>(&self, meanwhile: impl FnOnce() -> R) -> ClResult<R> {
        // SAFETY: the handle is alive.
        unsafe { cl_call!(clRetainCommandQueue(self.raw()))? };
        let result = meanwhile();
        // SAFETY: this is the reference that was taken above.
        unsafe { cl_call!(clReleaseCommandQueue(self.raw())) }.map(|()| result)
    }

    /// Calls `clSetDefaultDeviceCommandQueue` (2.1) for the context's first device.
    #[track_caller]
    pub fn make_default(&self) -> ClResult<()> {
        let (context, device) = (self.context().raw(), self.context().devices()[0].raw());
        // SAFETY: the handles are alive.
        unsafe { cl_call!(clSetDefaultDeviceCommandQueue(context, device, self.raw())) }
    }

    /// Releases the queue while its commands may still run. No user event may be unset.
    #[track_caller]
    pub fn release_now(self) -> ClResult<()> {
        let end = self.enqueue().marker()?.event();
        let mut state = self.context().state();
        assert_eq!(state.unset_user_events, 0, "releasing a queue under an unset user event is undefined");
        state.queues.retain(|&queue| queue != self.0.handle);
        state.orphans.push(Arc::new(end));
        Ok(())
    }
}

impl Drop for QueueObject {
    fn drop(&mut self) {
        let handle = self.handle;
        self.context.release(move |context| {
            let is_waited_for = context.state().queues.contains(&handle);
            let finished = if is_waited_for { context.finish_all() } else { Ok(()) };
            context.state().queues.retain(|&queue| queue != handle);
            // SAFETY: this is the wrapper's own reference, and it is not used again.
            finished.and(unsafe { cl_call!(clReleaseCommandQueue(handle.raw())) })
        });
    }
}
