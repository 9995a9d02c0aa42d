//! Commands: one builder for the wait list, the event and blocking, and a method per call.

use super::{Buffer, ClResult, Event, Handle, Kernel, Mapping, Memory, Ptr, Queue, consts::*, list};
use crate::{cl_create, range::Range};
use bytemuck::Pod;
use std::{marker::PhantomData, ptr};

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
#[allow(unused_imports)]
pub(super) use submit;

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
        assert!(self.wait_list.is_empty() || count as usize <= self.wait_list.len(), "the list is shorter");
        Self { claimed_count: Some(count), ..self }
    }

    /// The last three arguments of every command.
    pub(super) fn tail(&mut self) -> (u32, *const cl_event, *mut cl_event) {
        let event = if self.wants_event { &raw mut self.event } else { ptr::null_mut() };
        (self.claimed_count.unwrap_or(self.wait_list.len() as u32), list(&self.wait_list), event)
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
        unsafe { submit!(self, clEnqueueNDRangeKernel(kernel.raw(), dims, offset, global.as_ptr(), local)) }
    }

    #[track_caller]
    pub fn marker(self) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handles are alive.
        unsafe { submit!(self, clEnqueueMarkerWithWaitList()) }
    }

    #[track_caller]
    pub fn barrier(self) -> ClResult<Enqueued<'q>> {
        // SAFETY: the handles are alive.
        unsafe { submit!(self, clEnqueueBarrierWithWaitList()) }
    }

    /// Fills `to` from the buffer, starting at `offset`.
    #[track_caller]
    pub fn read<T: Pod>(self, from: &Buffer<T>, offset: usize, to: &Memory<T>) -> ClResult<Enqueued<'q>> {
        let (blocking, offset) = (self.blocking, offset * size_of::<T>());
        // SAFETY: the size is that of `to`, which is freed only after all commands have ended.
        unsafe {
            submit!(self, clEnqueueReadBuffer(from.raw(), blocking, offset, to.bytes(), to.ptr().raw()))
        }
    }

    /// Writes all of `from` to the buffer, starting at `offset`.
    #[track_caller]
    pub fn write<T: Pod>(self, to: &Buffer<T>, offset: usize, from: &Memory<T>) -> ClResult<Enqueued<'q>> {
        let (blocking, offset) = (self.blocking, offset * size_of::<T>());
        // SAFETY: the size is that of `from`, which is freed only after all commands have ended.
        unsafe {
            submit!(self, clEnqueueWriteBuffer(to.raw(), blocking, offset, from.bytes(), from.ptr().raw()))
        }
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
            (self.raw_queue, self.blocking, offset * size_of::<T>(), len * size_of::<T>());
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
    pub fn svm_map(self, start: &Ptr, flags: u64, bytes: usize) -> ClResult<Enqueued<'q>> {
        let blocking = self.blocking;
        start.assert_spans(bytes);
        // SAFETY: the range is in bounds, and is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueSVMMap(blocking, flags, start.raw(), bytes)) }
    }

    #[track_caller]
    pub fn svm_unmap(self, start: &Ptr) -> ClResult<Enqueued<'q>> {
        // SAFETY: the memory is freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueSVMUnmap(start.raw())) }
    }

    #[track_caller]
    pub fn svm_copy(self, to: &Ptr, from: &Ptr, bytes: usize) -> ClResult<Enqueued<'q>> {
        let blocking = self.blocking;
        [to, from].iter().for_each(|side| side.assert_spans(bytes));
        // SAFETY: both ranges are in bounds, and are freed only after all commands have ended.
        unsafe { submit!(self, clEnqueueSVMMemcpy(blocking, to.raw(), from.raw(), bytes)) }
    }

    /// Repeats `pattern` over `bytes`; an empty pattern is passed as NULL.
    #[track_caller]
    pub fn svm_fill(self, to: &Ptr, pattern: &[u8], bytes: usize) -> ClResult<Enqueued<'q>> {
        to.assert_spans(bytes);
        // SAFETY: the range is in bounds and outlives the command; the pattern is copied during the call.
        unsafe { submit!(self, clEnqueueSVMMemFill(to.raw(), list(pattern).cast(), pattern.len(), bytes)) }
    }
}
