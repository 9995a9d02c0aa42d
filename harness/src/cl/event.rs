//! Events and user events.

use super::{ClResult, Context, Handle, Info, consts::*, info::impl_info, list};
use crate::{
    base::trace::{cleaning_up, in_callback},
    cl_call, cl_create,
};
use std::{
    ffi::c_void,
    mem::ManuallyDrop,
    ops::Deref,
    sync::atomic::{AtomicBool, Ordering},
};

/// One reference to an event.
#[derive(Debug, PartialEq, Eq)]
pub struct Event(pub(super) Handle);

/// The profiling queries of an event.
struct Profile<'a>(&'a Event);

impl_info!(Event, clGetEventInfo, |event| event.raw());
impl_info!(Profile<'_>, clGetEventProfilingInfo, |profile| profile.0.raw());

impl Event {
    pub fn raw(&self) -> cl_event {
        self.0.raw()
    }

    /// Another reference to the same event.
    #[track_caller]
    pub fn retain(&self) -> ClResult<Self> {
        // SAFETY: the handle is alive; the new wrapper owns the new reference.
        unsafe { cl_call!(clRetainEvent(self.raw()))? };
        Ok(Self(self.0))
    }

    #[track_caller]
    pub fn wait(&self) -> ClResult<()> {
        Self::wait_all(&[self])
    }

    #[track_caller]
    pub fn wait_all(events: &[&Event]) -> ClResult<()> {
        let handles = Vec::from_iter(events.iter().map(|event| event.raw()));
        // SAFETY: the count is that of the list, whose events are alive.
        unsafe { cl_call!(clWaitForEvents(handles.len() as u32, list(&handles))) }
    }

    /// `CL_QUEUED` down to `CL_COMPLETE`, or negative. Reading it is no synchronization point.
    #[track_caller]
    pub fn status(&self) -> ClResult<i32> {
        self.info(CL_EVENT_COMMAND_EXECUTION_STATUS)
    }

    /// A `CL_PROFILING_COMMAND_*` time.
    #[track_caller]
    pub fn time(&self, name: u32) -> ClResult<u64> {
        Profile(self).info(name)
    }

    /// Registers a callback for `status`. It is leaked, because a faulty driver may call it late or twice.
    #[track_caller]
    pub fn on<F: Fn(&Event, i32) + Send + Sync + 'static>(&self, status: i32, callback: F) -> ClResult<()> {
        extern "C" fn call<F: Fn(&Event, i32)>(event: cl_event, status: i32, callback: *mut c_void) {
            // SAFETY: this is the pointer registered below, to an `F` that is never freed.
            let body = unsafe { &*callback.cast::<F>() };
            in_callback(callback as usize, Some(status), || {
                body(&ManuallyDrop::new(Event(Handle(event))), status)
            });
        }
        let callback = Box::into_raw(Box::new(callback));
        // SAFETY: the handle is alive, and `call::<F>` is given the `F` that it expects.
        unsafe { cl_call!(clSetEventCallback(self.raw(), status, Some(call::<F>), callback.cast())) }
    }

    /// Calls `clSetUserEventStatus` on any event; see [`UserEvent::set`].
    #[track_caller]
    pub fn set_user_status(&self, status: i32) -> ClResult<()> {
        // SAFETY: the handle is alive.
        unsafe { cl_call!(clSetUserEventStatus(self.raw(), status)) }
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        let _ = cleaning_up(|| unsafe { cl_call!(clReleaseEvent(self.raw())) });
    }
}

/// A user event. If it is still unset when dropped, it is completed first.
pub struct UserEvent {
    event: Event,
    context: Context,
    is_set: AtomicBool,
}

impl UserEvent {
    #[track_caller]
    pub fn new(context: &Context) -> ClResult<Self> {
        // SAFETY: the context is alive.
        let event = Event(Handle(unsafe { cl_create!(clCreateUserEvent(context.raw()))? }));
        context.state().unset_user_events += 1;
        Ok(Self { event, context: context.clone(), is_set: AtomicBool::new(false) })
    }

    /// Sets `CL_COMPLETE` or a negative status.
    #[track_caller]
    pub fn set(&self, status: i32) -> ClResult<()> {
        self.event.set_user_status(status)?;
        self.count_as_set();
        Ok(())
    }

    #[track_caller]
    pub fn complete(&self) -> ClResult<()> {
        self.set(CL_COMPLETE)
    }

    fn count_as_set(&self) {
        if !self.is_set.swap(true, Ordering::Relaxed) {
            self.context.state().unset_user_events -= 1;
        }
    }
}

impl Deref for UserEvent {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.event
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        if !*self.is_set.get_mut() {
            let _ = cleaning_up(|| self.event.set_user_status(CL_COMPLETE));
            self.count_as_set();
        }
        self.context.release_held_back();
    }
}
