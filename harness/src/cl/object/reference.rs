//! References that are taken and given up apart from an object's wrapper.

use crate::{
    base::trace::{cleaning_up, in_callback},
    cl::{Buffer, ClResult, Context, Event, Handle, Info, Kernel, Queue, consts::*},
    cl_call, cl_create,
};
use std::{ffi::c_void, mem::ManuallyDrop, ptr};

/// An object with a reference count.
#[derive(Clone, Copy)]
pub enum Counted<'a> {
    Context(&'a Context),
    Queue(&'a Queue),
    /// It must not lie over the host's memory, which a [`Reference`] does not keep.
    Memory(&'a Buffer<u8>),
    Kernel(&'a Kernel),
    Event(&'a Event),
}

#[derive(Clone, Copy)]
enum Class {
    Context,
    Queue,
    Memory,
    Kernel,
    Event,
}

/// One more reference to an object, which may outlive the wrapper. No user event may be unset when it is released.
pub struct Reference(Class, Handle);

impl Reference {
    /// Calls the object's `clRetain…` function.
    #[track_caller]
    pub fn to(object: Counted) -> ClResult<Self> {
        // SAFETY: each wrapper keeps its handle alive.
        let (retained, class, handle) = unsafe {
            match object {
                Counted::Context(it) => (cl_call!(clRetainContext(it.raw())), Class::Context, it.raw()),
                Counted::Queue(it) => (cl_call!(clRetainCommandQueue(it.raw())), Class::Queue, it.raw()),
                Counted::Memory(it) => {
                    assert!(it.object.host.is_none(), "the reference could outlive the host's memory");
                    (cl_call!(clRetainMemObject(it.raw())), Class::Memory, it.raw())
                }
                Counted::Kernel(it) => (cl_call!(clRetainKernel(it.raw())), Class::Kernel, it.raw()),
                Counted::Event(it) => (cl_call!(clRetainEvent(it.raw())), Class::Event, it.raw()),
            }
        };
        retained.map(|()| Self(class, Handle(handle)))
    }

    pub fn address(&self) -> usize {
        self.1.raw() as usize
    }

    /// Calls the object's `clRelease…` function.
    #[track_caller]
    pub fn release(self) -> ClResult<()> {
        // SAFETY: the value is consumed, and not dropped.
        unsafe { ManuallyDrop::new(self).release_once() }
    }

    /// # Safety
    /// The reference is not used again.
    #[track_caller]
    unsafe fn release_once(&self) -> ClResult<()> {
        let handle = self.1.raw();
        // SAFETY: this is our own reference, to an object of that class.
        unsafe {
            match self.0 {
                Class::Context => cl_call!(clReleaseContext(handle)),
                Class::Queue => cl_call!(clReleaseCommandQueue(handle)),
                Class::Memory => cl_call!(clReleaseMemObject(handle)),
                Class::Kernel => cl_call!(clReleaseKernel(handle)),
                Class::Event => cl_call!(clReleaseEvent(handle)),
            }
        }
    }
}

impl Info for Reference {
    const CALL: &'static str = "clGet…Info";

    unsafe fn query(&self, name: u32, size: usize, value: *mut c_void, size_ret: *mut usize) -> ClResult<()> {
        let handle = self.1.raw();
        // SAFETY: the reference keeps the object alive, and the caller vouches for the pointers.
        unsafe {
            match self.0 {
                Class::Context => cl_call!(clGetContextInfo(handle, name, size, value, size_ret)),
                Class::Queue => cl_call!(clGetCommandQueueInfo(handle, name, size, value, size_ret)),
                Class::Memory => cl_call!(clGetMemObjectInfo(handle, name, size, value, size_ret)),
                Class::Kernel => cl_call!(clGetKernelInfo(handle, name, size, value, size_ret)),
                Class::Event => cl_call!(clGetEventInfo(handle, name, size, value, size_ret)),
            }
        }
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        // SAFETY: the value is being dropped.
        let _ = cleaning_up(|| unsafe { self.release_once() });
    }
}

/// Releases a context now, so that only its objects keep it alive. Using its handle afterwards panics.
#[track_caller]
pub fn give_up(context: Context) -> ClResult<()> {
    let handle = context.raw();
    assert_eq!(context.state().unset_user_events, 0, "a release under an unset user event is undefined");
    context.mark_released();
    // SAFETY: this is the wrapper's own reference, which it now neither uses nor releases.
    unsafe { cl_call!(clReleaseContext(handle)) }
}

/// Completes a new user event, whose callback releases the only reference to it and gives `then` the result.
#[track_caller]
pub fn complete_and_release_in_callback<F>(context: &Context, then: F) -> ClResult<()>
where
    F: Fn(ClResult<()>) + Send + Sync + 'static,
{
    extern "C" fn call<F: Fn(ClResult<()>)>(event: cl_event, status: i32, then: *mut c_void) {
        // SAFETY: this is the pointer registered below, to an `F` that is never freed.
        let body = unsafe { &*then.cast::<F>() };
        // SAFETY: the callback is called once, and owns the reference that the creation gave.
        in_callback(then as usize, Some(status), || body(unsafe { cl_call!(clReleaseEvent(event)) }));
    }
    // SAFETY: the context is alive, `call::<F>` is given its `F`, and the event lives until it is complete.
    unsafe {
        let event = cl_create!(clCreateUserEvent(context.raw()))?;
        cl_call!(clSetEventCallback(
            event,
            CL_COMPLETE,
            Some(call::<F>),
            Box::into_raw(Box::new(then)).cast()
        ))?;
        cl_call!(clSetUserEventStatus(event, CL_COMPLETE))
    }
}

/// Calls `clSetCommandQueueProperty` (1.0). Gives the earlier properties, if they are asked for.
#[track_caller]
pub fn set_queue_property(queue: &Queue, bits: u64, enable: bool, wants_old: bool) -> ClResult<Option<u64>> {
    let mut old = u64::MAX;
    let old_to = if wants_old { &raw mut old } else { ptr::null_mut() };
    // SAFETY: the queue is alive, and the last argument is NULL or a local.
    unsafe { cl_call!(clSetCommandQueueProperty(queue.raw(), bits, enable.into(), old_to))? };
    Ok(wants_old.then_some(old))
}
