//! Enqueuing a command buffer, and remapping one to other queues.

use super::{CommandBuffer, MutableCommand, Raw, claims::MULTI_DEVICE};
use crate::{
    base::lock,
    cl::{
        ClResult, Enqueue, Enqueued, Handle, Queue,
        error::{NULL_HANDLE, UNWRITTEN, created, status},
        extension::extension_functions,
        list,
        trace::Moved,
    },
};
use std::{iter, ptr};

extension_functions! {
    fn clEnqueueCommandBufferKHR(
        count: u32, queues: *const Raw, buffer: Raw, events: u32, wait_list: *const Raw, event: *mut Raw
    ) -> i32;
    fn clRemapCommandBufferKHR(
        buffer: Raw, automatic: u32, count: u32, queues: *const Raw,
        handle_count: u32, handles: *const Raw, new_handles: *mut Raw, code: *mut i32
    ) -> Raw;
}

impl<'q> Enqueue<'q> {
    /// Enqueues a command buffer with NULL as the list of queues. This queue must be the first of its own.
    #[track_caller]
    pub fn replay(self, buffer: &CommandBuffer) -> ClResult<Enqueued<'q>> {
        self.replay_claiming(buffer, 0, None)
    }

    /// Enqueues a command buffer on this queue and `further` ones, in the place of its own.
    #[track_caller]
    pub fn replay_as_substitute(self, buffer: &CommandBuffer, further: &[&Queue]) -> ClResult<Enqueued<'q>> {
        self.replay_claiming(buffer, 1 + further.len() as u32, Some(further))
    }

    /// For negative tests: passes any count of queues. Without `further`, the list is NULL.
    #[track_caller]
    pub fn replay_claiming(
        mut self,
        buffer: &CommandBuffer,
        count: u32,
        further: Option<&[&Queue]>,
    ) -> ClResult<Enqueued<'q>> {
        const CALL: &str = "clEnqueueCommandBufferKHR";
        let all = |further: &[&Queue]| {
            Vec::from_iter(iter::once(self.raw_queue).chain(further.iter().map(|queue| queue.raw())))
        };
        let queues = further.map(all).unwrap_or_default();
        match further {
            Some(_) => assert!(count as usize <= queues.len(), "the list is shorter"),
            None => assert!(
                buffer.raw().is_null() || buffer.0.first_queue == Handle(self.queue.raw()),
                "the command buffer would run on another queue"
            ),
        }
        lock(&buffer.0.kept).named.iter().for_each(|resource| resource.assert_usable());
        let (events, wait_list, event) = self.tail();
        // SAFETY: the version is known, and the lists are long enough. What the commands use is kept until the
        // command buffer has been released and all commands have ended.
        status(CALL, unsafe {
            clEnqueueCommandBufferKHR(
                &buffer.0.context,
                count,
                list(&queues),
                buffer.raw(),
                events,
                wait_list,
                event,
            )?
        })?;
        self.done(CALL)
    }
}

impl CommandBuffer {
    /// Copies the command buffer for other queues, and gives the counterparts of `commands` too. Empty lists are NULL.
    #[track_caller]
    pub fn remap(
        &self,
        automatic: bool,
        queues: &[&Queue],
        commands: &[&MutableCommand],
    ) -> ClResult<(Self, Vec<MutableCommand>)> {
        const CALL: &str = "clRemapCommandBufferKHR";
        let targets = Vec::from_iter(queues.iter().map(|queue| queue.raw()));
        let old = Vec::from_iter(commands.iter().map(|command| command.raw()));
        let (mut new, mut code) = (vec![ptr::null_mut(); old.len()], UNWRITTEN);
        let new_to = if new.is_empty() { ptr::null_mut() } else { new.as_mut_ptr() };
        // SAFETY: the version is known, the handles are alive or NULL, and each count is that of its lists.
        let handle = unsafe {
            clRemapCommandBufferKHR(
                self.context_with(MULTI_DEVICE),
                self.raw(),
                automatic.into(),
                targets.len() as u32,
                list(&targets),
                old.len() as u32,
                Moved::list(&old).pointer(),
                new_to,
                &raw mut code,
            )?
        };
        let copy = self.sibling(created(CALL, handle, code)?, queues);
        status(CALL, if new.contains(&ptr::null_mut()) { NULL_HANDLE } else { 0 })?;
        let commands = Vec::from_iter(new.into_iter().map(|handle| MutableCommand::of(&copy, handle)));
        Ok((copy, commands))
    }
}
