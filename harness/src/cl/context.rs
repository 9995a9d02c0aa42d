//! Contexts, which also decide when their objects may be released.
//!
//! Releasing anything but an event while a command waits on an unset user event is undefined, and freeing
//! memory under a queued command is worse. So wrappers hand their clean-up to the context, which holds it back
//! until every user event is set.

use super::{
    ClError, ClResult, Device, Event, Handle,
    consts::*,
    error::status,
    info::impl_info,
    sub_device::{self, SubDevice},
};
use crate::{
    base::{lock, trace::cleaning_up},
    cl_call, cl_raw,
};
use std::{
    collections::BTreeMap,
    mem, ptr,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
};

type CleanUp = Box<dyn FnOnce(&Context) -> ClResult<()> + Send>;

#[derive(Default)]
pub(super) struct State {
    pub queues: Vec<Handle>,
    /// The ends of the queues that were released with commands in flight.
    pub orphans: Vec<Arc<Event>>,
    pub unset_user_events: usize,
    pub extension_functions: BTreeMap<&'static str, Handle>,
    held_back: Vec<CleanUp>,
    first_error: Option<ClError>,
}

struct Inner {
    handle: Handle,
    devices: Vec<Device>,
    state: Mutex<State>,
    /// Keeps those of `devices` alive that can be released.
    _sub_devices: Vec<SubDevice>,
    /// Whether the reference was given up early.
    is_released: AtomicBool,
}

/// A context. Clones share it, and every object made in it keeps it alive.
#[derive(Clone)]
pub struct Context(Arc<Inner>);

impl_info!(Context, clGetContextInfo, |context| context.raw());

impl Context {
    #[track_caller]
    pub fn new(devices: &[Device]) -> ClResult<Self> {
        let platform = devices[0].platform()?.0.raw() as cl_context_properties;
        let properties = [CL_CONTEXT_PLATFORM, platform, 0];
        let ids = Vec::from_iter(devices.iter().map(|device| device.raw()));
        let (count, none, mut code) = (ids.len() as u32, ptr::null_mut(), CL_INVALID_VALUE);
        // SAFETY: the properties end in 0, the count is that of the list, and `code` is a local.
        let handle = unsafe {
            cl_raw!(clCreateContext(properties.as_ptr(), count, ids.as_ptr(), None, none, &raw mut code))?
        };
        status("clCreateContext", code).map(|()| Self::own(handle, devices))
    }

    pub(super) fn own(handle: cl_context, devices: &[Device]) -> Self {
        let _sub_devices = devices.iter().filter_map(|device| sub_device::share(device.0)).collect();
        let (handle, devices) = (Handle(handle), devices.into());
        Self(Arc::new(Inner {
            handle,
            devices,
            state: Mutex::default(),
            _sub_devices,
            is_released: false.into(),
        }))
    }

    pub fn raw(&self) -> cl_context {
        assert!(!self.0.is_released.load(Ordering::Relaxed), "the context was released");
        self.0.handle.raw()
    }

    pub(super) fn mark_released(&self) {
        self.0.is_released.store(true, Ordering::Relaxed);
    }

    pub fn devices(&self) -> &[Device] {
        &self.0.devices
    }

    /// Whether a device claims SVM. One from before 2.0 refuses the query.
    pub(super) fn has_svm(&self) -> bool {
        self.devices()
            .iter()
            .any(|device| device.number(CL_DEVICE_SVM_CAPABILITIES).is_ok_and(|bits| bits != 0))
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    /// Runs `clean_up` now, or once no user event is unset.
    pub(super) fn release(&self, clean_up: impl FnOnce(&Context) -> ClResult<()> + Send + 'static) {
        let mut state = self.state();
        if state.unset_user_events > 0 {
            state.held_back.push(Box::new(clean_up));
            return;
        }
        drop(state);
        if let Err(error) = cleaning_up(|| clean_up(self)) {
            self.state().first_error.get_or_insert(error);
        }
    }

    pub(super) fn release_held_back(&self) {
        let held_back = mem::take(&mut self.state().held_back);
        held_back.into_iter().for_each(|clean_up| self.release(clean_up));
    }

    /// Waits for every command of this context.
    pub(super) fn finish_all(&self) -> ClResult<()> {
        let (queues, orphans) = {
            let state = self.state();
            // Retained under the lock, since another thread may be dropping its queue.
            for queue in &state.queues {
                // SAFETY: a queue is in this list only while its wrapper holds a reference.
                unsafe { cl_call!(clRetainCommandQueue(queue.raw()))? };
            }
            (state.queues.clone(), state.orphans.clone())
        };
        // A queue may wait on another's commands, which start only once that one is flushed.
        // SAFETY: retained above.
        let flushed = Vec::from_iter(queues.iter().map(|queue| unsafe { cl_call!(clFlush(queue.raw())) }));
        let finished = Vec::from_iter(queues.iter().map(|queue| {
            // SAFETY: retained above, and that reference is given up last.
            unsafe { cl_call!(clFinish(queue.raw())).and(cl_call!(clReleaseCommandQueue(queue.raw()))) }
        }));
        let ended = Vec::from_iter(orphans.iter().map(|end| end.wait()));
        // Only now, so that another thread that is about to free memory waits for them too.
        self.state().orphans.retain(|end| !orphans.contains(end));
        flushed.into_iter().chain(finished).chain(ended).collect()
    }

    /// Ends a case: waits for all commands, and gives the first error that a release met.
    pub(crate) fn settle(&self) -> ClResult<()> {
        self.release_held_back();
        let finished = cleaning_up(|| self.finish_all());
        self.state().first_error.take().map_or(finished, Err)
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        if *self.is_released.get_mut() {
            return;
        }
        // SAFETY: this is the wrapper's own reference, and it is not used again.
        let _ = cleaning_up(|| unsafe { cl_call!(clReleaseContext(self.handle.raw())) });
    }
}
