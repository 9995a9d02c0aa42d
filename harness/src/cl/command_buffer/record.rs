//! The builder of every recorded command, with its queue, properties, sync points and handle.

use super::{CommandBuffer, Kept, MutableCommand, Raw, Revision};
use crate::{
    base::lock,
    cl::{Buffer, ClResult, Ptr, Queue, closed, error, pointer::Access, trace::Moved},
};
use std::{ptr, sync::Arc};

/// Names a command within its command buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyncPoint(pub u32);

/// A command about to be recorded. Its methods take what those of [`Enqueue`](crate::cl::Enqueue) take.
#[must_use]
pub struct Record<'b> {
    pub(super) buffer: &'b CommandBuffer,
    pub(super) queue: Raw,
    pub(super) properties: Vec<u64>,
    /// What the command buffer takes over if the command is accepted.
    pub(super) kept: Kept,
    wait_list: Vec<u32>,
    /// The copy of the wait list that the driver is given.
    moved: Option<Moved>,
    claimed_count: Option<u32>,
    point: Option<u32>,
    handle: Option<Raw>,
}

/// A command that was recorded.
pub struct Recorded {
    point: Option<SyncPoint>,
    command: Option<MutableCommand>,
}

impl Recorded {
    #[track_caller]
    pub fn point(&self) -> SyncPoint {
        self.point.expect("the command was recorded without a sync point")
    }

    #[track_caller]
    pub fn command(self) -> MutableCommand {
        self.command.expect("the command was recorded without a handle")
    }
}

impl<'b> Record<'b> {
    pub(super) fn new(buffer: &'b CommandBuffer) -> Self {
        Self {
            buffer,
            queue: ptr::null_mut(),
            properties: Vec::new(),
            kept: Kept::default(),
            wait_list: Vec::new(),
            moved: None,
            claimed_count: None,
            point: Some(u32::MAX),
            handle: None,
        }
    }

    /// Names the queue, as only the multi-device extension allows.
    pub fn to(self, queue: &'b Queue) -> Self {
        Self { queue: queue.raw(), ..self }
    }

    /// Adds to the wait list.
    pub fn after(mut self, points: &[SyncPoint]) -> Self {
        self.wait_list.extend(points.iter().map(|point| point.0));
        self
    }

    /// Names and values, to which the final 0 is added.
    pub fn properties(self, properties: &[u64]) -> Self {
        Self { properties: closed(properties), ..self }
    }

    /// Whether to ask for a sync point.
    pub fn with_point(self, wants_point: bool) -> Self {
        Self { point: wants_point.then_some(u32::MAX), ..self }
    }

    /// Asks for the handle by which the command is updated.
    pub fn with_handle(self) -> Self {
        Self { handle: Some(ptr::null_mut()), ..self }
    }

    /// For negative tests: passes this as the wait list's length. An empty list is passed as NULL.
    pub fn claim_wait_count(self, count: u32) -> Self {
        Self { claimed_count: Some(count), ..self }
    }

    /// The handle of a memory object that the command copies or fills.
    pub(super) fn operand<T>(&mut self, buffer: &Buffer<T>) -> Raw {
        self.kept.others.extend(buffer.object.host.clone().map(|loan| loan as Arc<_>));
        if self.buffer.revision() < Revision::RETAINS {
            self.kept.others.push(buffer.object.clone());
        }
        buffer.object.handle.raw()
    }

    /// The address of `bytes` of SVM that the command touches.
    #[track_caller]
    pub(super) fn span(&mut self, start: &Ptr, access: Access, bytes: usize) -> Raw {
        assert!(self.buffer.revision() >= Revision::SVM, "this version records no SVM commands");
        self.kept.named.extend(start.resource());
        start.give_span(&self.buffer.0.context, access, bytes)
    }

    /// The last four arguments of every command.
    pub(super) fn tail(&mut self) -> (u32, *const u32, *mut u32, *mut Raw) {
        let count = self.claimed_count.unwrap_or(self.wait_list.len() as u32);
        assert!(self.wait_list.is_empty() || count as usize <= self.wait_list.len(), "the list is shorter");
        let point = self.point.as_mut().map_or(ptr::null_mut(), ptr::from_mut);
        let points = self.moved.insert(Moved::list(&self.wait_list)).pointer();
        (count, points, point, self.handle.as_mut().map_or(ptr::null_mut(), ptr::from_mut))
    }

    #[track_caller]
    pub(super) fn done(mut self, call: &'static str, code: i32) -> ClResult<Recorded> {
        error::status(call, code)?;
        let mut kept = lock(&self.buffer.0.kept);
        kept.named.append(&mut self.kept.named);
        kept.others.append(&mut self.kept.others);
        let command = self.handle.map(|handle| MutableCommand::of(self.buffer, handle));
        // Only a kernel has a handle. That another command is accepted with one is the caller's to report.
        if call == "clCommandNDRangeKernelKHR" && self.handle == Some(ptr::null_mut()) {
            error::status(call, error::NULL_HANDLE)?;
        }
        Ok(Recorded { point: self.point.map(SyncPoint), command })
    }
}
