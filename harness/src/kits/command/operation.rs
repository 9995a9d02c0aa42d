//! A command with valid operands.

use super::{Command, Medium};
use crate::{
    base::lock,
    cl::{
        ClResult, Enqueue, Enqueued, ImageDesc, Kernel, Mapping, Pitched, Queue,
        command_buffer::{Record, Recorded},
        consts::*,
    },
    kits::tracked::Object,
    types::Range,
};
use std::sync::Mutex;

/// A command that acts on the whole of its source and its target.
pub struct Operation {
    pub command: Command,
    pub source: Object,
    pub target: Object,
    len: usize,
    pattern: [u8; 4],
    launch: Mutex<Option<(Kernel, Range)>>,
    /// With its row pitch, or 0.
    mapping: Mutex<Option<(Mapping<u8>, usize)>>,
}

/// A square image with this many bytes.
pub(super) fn square(bytes: usize) -> ImageDesc {
    let edge = (bytes / 4).isqrt();
    ImageDesc::two_d([CL_RGBA, CL_UNSIGNED_INT8], edge, edge)
}

/// Issues a command that can be both enqueued and recorded, by the method that both builders have for it.
macro_rules! issue {
    ($operation:ident, $on:ident) => {{
        let Operation { source: from, target: to, len, pattern, .. } = $operation;
        let ((region, rows), packed, len) = ($operation.extents(), Pitched::default(), *len);
        match $operation.command {
            Command::Kernel | Command::SlowKernel => {
                let launch = lock(&$operation.launch);
                let (kernel, range) = launch.as_ref().expect("the kernel is set");
                $on.kernel(kernel, range)
            }
            Command::Barrier => $on.barrier(),
            Command::Copy => $on.copy((from.buffer(), 0), (to.buffer(), 0), len),
            Command::Fill => $on.fill(to.buffer(), pattern, 0, len),
            Command::CopyRect => $on.copy_rect((from.buffer(), packed), (to.buffer(), packed), rows),
            Command::CopyImage => $on.copy_image((from.image(), [0; 3]), (to.image(), [0; 3]), region),
            Command::FillImage => $on.fill_image((to.image(), [0; 3]), pattern.map(u32::from), region),
            Command::ImageToBuffer => {
                $on.copy_image_to_buffer((from.image(), [0; 3]), (to.buffer(), 0), region)
            }
            Command::BufferToImage => {
                $on.copy_buffer_to_image((from.buffer(), 0), (to.image(), [0; 3]), region)
            }
            Command::SvmCopy => $on.svm_copy(&to.memory().ptr(), &from.memory().ptr(), len),
            Command::SvmFill => $on.svm_fill(&to.memory().ptr(), pattern, len),
            other => panic!("a {other} cannot be recorded"),
        }
    }};
}

impl Operation {
    /// The objects are of the kinds that the command takes, and have `len` bytes, which is a square image's size.
    /// A fill repeats `pattern`.
    pub fn new(command: Command, [source, target]: [Object; 2], len: usize, pattern: [u8; 4]) -> Self {
        Self { command, source, target, len, pattern, launch: Mutex::default(), mapping: Mutex::default() }
    }

    /// Prepares a launch of `kernel`, whose arguments are set.
    pub fn set_kernel(&self, kernel: Kernel, range: Range) {
        *lock(&self.launch) = Some((kernel, range));
    }

    /// Prepares an unmap: maps the target, and writes `bytes` there.
    pub fn map_target(&self, queue: &Queue, bytes: &[u8]) -> ClResult<()> {
        let blocking = queue.enqueue().blocking(true);
        if let Object::Buffer(buffer) = &self.target {
            let (mapping, _) = blocking.map(buffer, CL_MAP_WRITE, 0, self.len)?;
            mapping.store(0, bytes);
            *lock(&self.mapping) = Some((mapping, 0));
        } else {
            blocking.svm_map(&self.target.memory().ptr(), CL_MAP_WRITE, self.len)?;
            self.target.memory().store(bytes);
        }
        Ok(())
    }

    /// Enqueues the command. `on` has its queue, wait list, event and blocking.
    pub fn enqueue<'q>(&self, on: Enqueue<'q>) -> ClResult<Enqueued<'q>> {
        let (from, to, len) = (&self.source, &self.target, self.len);
        let ((region, rows), packed) = (self.extents(), Pitched::default());
        let mut mapping = lock(&self.mapping);
        match self.command {
            Command::Task => on.task(&lock(&self.launch).as_ref().expect("the kernel is set").0),
            Command::NativeKernel => on.native_copy(from.buffer(), to.buffer()),
            Command::Marker => on.marker(),
            Command::Migrate => on.migrate(&[from.buffer()], 0),
            Command::Read => on.read(from.buffer(), 0, to.memory()),
            Command::Write => on.write(to.buffer(), 0, from.memory()),
            Command::Map => on.map(from.buffer(), CL_MAP_READ, 0, len).map(|(mapped, enqueued)| {
                *mapping = Some((mapped, 0));
                enqueued
            }),
            Command::Unmap => on.unmap(mapping.take().expect("the target is mapped").0),
            Command::ReadRect => on.read_rect((from.buffer(), packed), (&to.memory().ptr(), packed), rows),
            Command::WriteRect => on.write_rect((to.buffer(), packed), (&from.memory().ptr(), packed), rows),
            Command::ReadImage => on.read_image((from.image(), [0; 3]), (&to.memory().ptr(), [0; 2]), region),
            Command::WriteImage => {
                on.write_image((to.image(), [0; 3]), (&from.memory().ptr(), [0; 2]), region)
            }
            Command::MapImage => on.map_image((from.image(), [0; 3]), CL_MAP_READ, region).map(
                |(mapped, pitches, enqueued)| {
                    *mapping = Some((mapped, pitches[0]));
                    enqueued
                },
            ),
            Command::SvmMap => on.svm_map(&from.memory().ptr(), CL_MAP_READ, len),
            Command::SvmUnmap => on.svm_unmap(&to.memory().ptr()),
            Command::SvmMigrate => on.svm_migrate(1, &[from.memory().ptr()], &[len], 0),
            Command::SvmFree => on.svm_free(1, &[from.memory().ptr()]),
            Command::SvmFreeCallback => {
                on.svm_free_by_callback(&[from.memory().ptr()], false).map(|(freeing, _)| freeing)
            }
            _ => issue!(self, on),
        }
    }

    /// Records a barrier, a slow kernel or one of [`Command::RECORDABLE`].
    pub fn record(&self, on: Record) -> ClResult<Recorded> {
        issue!(self, on)
    }

    /// The whole of an image in pixels, and of a buffer as a rectangle.
    fn extents(&self) -> ([usize; 3], [usize; 3]) {
        (square(self.len).size, [16, self.len / 16, 1])
    }

    /// What the complete command has brought to the host, if anything. It makes no OpenCL call.
    pub fn host_bytes(&self) -> Option<Vec<u8>> {
        Some(match (&*lock(&self.mapping), self.command) {
            (Some((mapping, 0)), Command::Map) => mapping.load(),
            (Some((mapping, pitch)), Command::MapImage) => {
                let row = square(self.len).size[0] * 4;
                mapping
                    .load()
                    .chunks(row.max(*pitch))
                    .flat_map(|bytes| bytes.iter().take(row))
                    .copied()
                    .collect()
            }
            (_, Command::SvmMap) => self.source.memory().load(),
            (_, command) if command.target() == Medium::Host => self.target.memory().load(),
            _ => return None,
        })
    }

    /// Undoes the complete command if it is a map, and waits for that.
    pub fn undo_map(&self, queue: &Queue) -> ClResult<()> {
        match lock(&self.mapping).take() {
            Some((mapping, _)) => queue.enqueue().unmap(mapping)?.wait(),
            None if self.command == Command::SvmMap => {
                queue.enqueue().svm_unmap(&self.source.memory().ptr())?.wait()
            }
            None => Ok(()),
        }
    }
}
