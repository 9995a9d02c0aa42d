//! The builder of every command, with its wait list, event and blocking; and launches, markers and barriers.

use super::{ClResult, Event, Handle, Kernel, Ptr, Queue, consts::*, list, pointer::Access};
use crate::types::Range;
use std::{ffi::c_void, ptr};

/// A command about to be enqueued. Offsets and lengths of buffers count elements; those of SVM count bytes.
#[must_use]
pub struct Enqueue<'q> {
    pub(super) queue: &'q Queue,
    pub(super) raw_queue: cl_command_queue,
    pub(super) blocking: cl_bool,
    wait_list: Vec<cl_event>,
    claimed_count: Option<u32>,
    wants_event: bool,
    event: cl_event,
}

/// A command that was enqueued.
pub struct Enqueued<'q> {
    queue: &'q Queue,
    event: Option<Event>,
}

impl Enqueued<'_> {
    /// Waits for the event or, without one, for the queue.
    #[track_caller]
    pub fn wait(&self) -> ClResult<()> {
        match &self.event {
            Some(event) => event.wait(),
            None => self.queue.finish(),
        }
    }

    /// The event, which must have been asked for.
    #[track_caller]
    pub fn event(self) -> Event {
        self.event.expect("the command was enqueued without an event")
    }

    pub fn try_event(&self) -> Option<&Event> {
        self.event.as_ref()
    }
}

/// Calls a `clEnqueue…` function with the queue first, and the wait list and event last. Needs `unsafe`.
macro_rules! submit {
    ($command:ident, $name:ident($($arg:expr),* $(,)?)) => {{
        let mut command = $command;
        let (count, wait_list, event) = command.tail();
        match $crate::cl_call!($name(command.raw_queue, $($arg,)* count, wait_list, event)) {
            Ok(()) => command.done(stringify!($name)),
            Err(error) => Err(error),
        }
    }};
}
pub(super) use submit;

/// As `submit!`, for a function whose first argument is a kernel. What the kernel's arguments name is alive
/// during the call. Needs `unsafe`.
macro_rules! launch {
    ($command:ident, $name:ident($kernel:ident $(, $arg:expr)*)) => {{
        let _kept = $kernel.bindings.keep();
        $crate::cl::enqueue::submit!($command, $name($kernel.raw() $(, $arg)*))
            .inspect(|_| $kernel.bindings.launched())
    }};
}
pub(super) use launch;

impl<'q> Enqueue<'q> {
    pub(super) fn new(queue: &'q Queue) -> Self {
        let (raw_queue, event) = (queue.raw(), ptr::null_mut());
        Self {
            queue,
            raw_queue,
            blocking: CL_FALSE,
            wait_list: Vec::new(),
            claimed_count: None,
            wants_event: true,
            event,
        }
    }

    /// Adds to the wait list.
    pub fn after(mut self, events: &[&'q Event]) -> Self {
        self.wait_list.extend(events.iter().map(|event| event.raw()));
        self
    }

    pub fn blocking(self, blocking: bool) -> Self {
        Self { blocking: blocking.into(), ..self }
    }

    /// Whether to ask for an event; most programs pass NULL.
    pub fn with_event(self, wants_event: bool) -> Self {
        Self { wants_event, ..self }
    }

    /// For negative tests: passes NULL as the queue.
    pub fn null_queue(self) -> Self {
        Self { raw_queue: ptr::null_mut(), ..self }
    }

    /// For negative tests: adds NULL to the wait list.
    pub fn after_null_event(mut self) -> Self {
        self.wait_list.push(ptr::null_mut());
        self
    }

    /// For negative tests: passes this as the wait list's length. An empty list is passed as NULL.
    pub fn claim_wait_count(self, count: u32) -> Self {
        Self { claimed_count: Some(count), ..self }
    }

    /// The address of `bytes` that the command reads.
    #[track_caller]
    pub(super) fn source(&self, start: &Ptr, bytes: usize) -> *mut c_void {
        start.give_span(self.queue.context(), Access::Read, bytes)
    }

    /// The address of `bytes` that the command may write.
    #[track_caller]
    pub(super) fn target(&self, start: &Ptr, bytes: usize) -> *mut c_void {
        start.give_span(self.queue.context(), Access::Write, bytes)
    }

    /// The last three arguments of every command.
    pub(super) fn tail(&mut self) -> (u32, *const cl_event, *mut cl_event) {
        let event = if self.wants_event { &raw mut self.event } else { ptr::null_mut() };
        let count = self.claimed_count.unwrap_or(self.wait_list.len() as u32);
        assert!(self.wait_list.is_empty() || count as usize <= self.wait_list.len(), "the list is shorter");
        (count, list(&self.wait_list), event)
    }

    #[track_caller]
    pub(super) fn done(self, call: &'static str) -> ClResult<Enqueued<'q>> {
        let event = if self.wants_event { Some(super::error::created(call, self.event, 0)?) } else { None };
        Ok(Enqueued { queue: self.queue, event: event.map(|event| Event(Handle(event))) })
    }

    /// Launches a kernel whose arguments are set.
    #[track_caller]
    pub fn kernel(self, kernel: &Kernel, range: &Range) -> ClResult<Enqueued<'q>> {
        // A fourth entry, so that a test of too many dimensions makes the driver read nothing stray.
        let widen = |[x, y, z]: [usize; 3], filler| [x, y, z, filler];
        let global = widen(range.global, 1);
        let (offset, local) = (range.offset.map(|o| widen(o, 0)), range.local.map(|l| widen(l, 1)));
        let or_null = |sizes: &Option<[usize; 4]>| sizes.as_ref().map_or(ptr::null(), |sizes| sizes.as_ptr());
        let (dims, offset, local) = (range.dims as u32, or_null(&offset), or_null(&local));
        assert!(dims <= 4, "{dims} dimensions");
        // SAFETY: the handles are alive, and each array has an entry per dimension.
        unsafe { launch!(self, clEnqueueNDRangeKernel(kernel, dims, offset, global.as_ptr(), local)) }
    }

    /// Launches with NULL as the global size.
    #[track_caller]
    pub fn kernel_without_size(self, kernel: &Kernel) -> ClResult<Enqueued<'q>> {
        self.kernel_without_sizes(kernel, 1)
    }

    /// Launches with NULL as the global size of so many dimensions.
    #[track_caller]
    pub fn kernel_without_sizes(self, kernel: &Kernel, dims: u32) -> ClResult<Enqueued<'q>> {
        let none = ptr::null();
        // SAFETY: the handles are alive, and the driver must refuse NULL or take it as an empty range.
        unsafe { launch!(self, clEnqueueNDRangeKernel(kernel, dims, none, none, none)) }
    }

    /// For negative tests: launches one work-item of the NULL kernel.
    #[track_caller]
    pub fn null_kernel(self) -> ClResult<Enqueued<'q>> {
        // SAFETY: the one size is a constant, and the driver must refuse NULL.
        unsafe { submit!(self, clEnqueueNDRangeKernel(ptr::null_mut(), 1, ptr::null(), &1, ptr::null())) }
    }

    #[track_caller]
    pub fn marker(self) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handles are alive.
        unsafe { submit!(self, clEnqueueMarkerWithWaitList()) }
    }

    /// For negative tests: like [`Self::marker`], but a refusal that gives an event has the code
    /// [`HANDLE_AND_ERROR`](super::error::HANDLE_AND_ERROR).
    #[track_caller]
    pub fn marker_or_no_event(mut self) -> ClResult<Enqueued<'q>> {
        const CALL: &str = "clEnqueueMarkerWithWaitList";
        let (count, wait_list, event) = self.tail();
        // SAFETY: the handles are alive, and the event is NULL or a field of `self`.
        let code =
            unsafe { crate::cl_raw!(clEnqueueMarkerWithWaitList(self.raw_queue, count, wait_list, event))? };
        super::error::created(CALL, self.event, code)?;
        self.done(CALL)
    }

    #[track_caller]
    pub fn barrier(self) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handles are alive.
        unsafe { submit!(self, clEnqueueBarrierWithWaitList()) }
    }
}
