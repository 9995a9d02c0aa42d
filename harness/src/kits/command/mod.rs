//! Commands as data: an axis of every kind of command, and the one place that enqueues or records each.

mod operation;
mod replay;

pub use operation::Operation;
pub use replay::await_executable;

use super::{storage::Storage, tracked::Object};
use crate::{
    cl::{Buffer, ClResult, Image, Memory, Queue, command_buffer::Revision, consts::*},
    device::Need,
};

crate::axis! {
    /// A kind of command.
    pub enum Command {
        Kernel = "kernel",
        /// A kernel that takes milliseconds, so that whatever does not wait for it overtakes it.
        SlowKernel = "slow_kernel",
        Task = "task",
        NativeKernel = "native_kernel",
        Marker = "marker",
        Barrier = "barrier",
        Migrate = "migrate",
        Read = "read",
        Write = "write",
        Copy = "copy",
        Fill = "fill",
        Map = "map",
        Unmap = "unmap",
        ReadRect = "read_rect",
        WriteRect = "write_rect",
        CopyRect = "copy_rect",
        ReadImage = "read_image",
        WriteImage = "write_image",
        CopyImage = "copy_image",
        FillImage = "fill_image",
        MapImage = "map_image",
        ImageToBuffer = "image_to_buffer",
        BufferToImage = "buffer_to_image",
        SvmCopy = "svm_copy",
        SvmFill = "svm_fill",
        SvmMap = "svm_map",
        SvmUnmap = "svm_unmap",
        SvmMigrate = "svm_migrate",
        SvmFree = "svm_free",
        /// A free whose callback leaves the memory alone.
        SvmFreeCallback = "svm_free_callback",
    }
}

/// What a command reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Nothing,
    Host,
    Buffer,
    Image,
    Svm,
}

impl Medium {
    /// An object of this kind that holds `bytes`. An image is square, and SVM is coarse.
    pub fn holding(self, queue: &Queue, bytes: &[u8]) -> ClResult<Object> {
        let (context, flags) = (queue.context(), CL_MEM_READ_WRITE);
        Ok(match self {
            Self::Nothing => Object::Nothing,
            Self::Host => Object::Host(Memory::host(context, bytes)),
            Self::Buffer => Object::Buffer(Buffer::from_slice(context, flags, bytes)?),
            Self::Image => Image::from_slice(context, flags, operation::square(bytes.len()), bytes)?.into(),
            Self::Svm => {
                let memory = Storage::Coarse.allocate(context, bytes.len())?;
                memory.write(queue, bytes)?;
                Object::Svm(memory)
            }
        })
    }
}

impl Command {
    /// For tests whose subject is not the command.
    pub const COMMON: [Self; 7] =
        [Self::Kernel, Self::SlowKernel, Self::Read, Self::Write, Self::Copy, Self::Fill, Self::Map];

    /// Those that a command buffer can hold, and that write something.
    pub const RECORDABLE: [Self; 10] = [
        Self::Kernel,
        Self::Copy,
        Self::Fill,
        Self::CopyRect,
        Self::CopyImage,
        Self::FillImage,
        Self::ImageToBuffer,
        Self::BufferToImage,
        Self::SvmCopy,
        Self::SvmFill,
    ];

    /// The commands that leave their operands alive.
    pub fn except_frees() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|command| !command.frees())
    }

    /// The command's `CL_EVENT_COMMAND_TYPE`, its source and its target.
    fn facts(self) -> (u32, Medium, Medium) {
        use Medium::{Buffer, Host, Image, Nothing, Svm};
        match self {
            Self::Kernel | Self::SlowKernel => (CL_COMMAND_NDRANGE_KERNEL, Buffer, Buffer),
            Self::Task => (CL_COMMAND_TASK, Buffer, Buffer),
            Self::NativeKernel => (CL_COMMAND_NATIVE_KERNEL, Buffer, Buffer),
            Self::Marker => (CL_COMMAND_MARKER, Nothing, Nothing),
            Self::Barrier => (CL_COMMAND_BARRIER, Nothing, Nothing),
            Self::Migrate => (CL_COMMAND_MIGRATE_MEM_OBJECTS, Buffer, Nothing),
            Self::Read => (CL_COMMAND_READ_BUFFER, Buffer, Host),
            Self::Write => (CL_COMMAND_WRITE_BUFFER, Host, Buffer),
            Self::Copy => (CL_COMMAND_COPY_BUFFER, Buffer, Buffer),
            Self::Fill => (CL_COMMAND_FILL_BUFFER, Nothing, Buffer),
            Self::Map => (CL_COMMAND_MAP_BUFFER, Buffer, Nothing),
            Self::Unmap => (CL_COMMAND_UNMAP_MEM_OBJECT, Nothing, Buffer),
            Self::ReadRect => (CL_COMMAND_READ_BUFFER_RECT, Buffer, Host),
            Self::WriteRect => (CL_COMMAND_WRITE_BUFFER_RECT, Host, Buffer),
            Self::CopyRect => (CL_COMMAND_COPY_BUFFER_RECT, Buffer, Buffer),
            Self::ReadImage => (CL_COMMAND_READ_IMAGE, Image, Host),
            Self::WriteImage => (CL_COMMAND_WRITE_IMAGE, Host, Image),
            Self::CopyImage => (CL_COMMAND_COPY_IMAGE, Image, Image),
            Self::FillImage => (CL_COMMAND_FILL_IMAGE, Nothing, Image),
            Self::MapImage => (CL_COMMAND_MAP_IMAGE, Image, Nothing),
            Self::ImageToBuffer => (CL_COMMAND_COPY_IMAGE_TO_BUFFER, Image, Buffer),
            Self::BufferToImage => (CL_COMMAND_COPY_BUFFER_TO_IMAGE, Buffer, Image),
            Self::SvmCopy => (CL_COMMAND_SVM_MEMCPY, Svm, Svm),
            Self::SvmFill => (CL_COMMAND_SVM_MEMFILL, Nothing, Svm),
            Self::SvmMap => (CL_COMMAND_SVM_MAP, Svm, Nothing),
            Self::SvmUnmap => (CL_COMMAND_SVM_UNMAP, Nothing, Svm),
            Self::SvmMigrate => (CL_COMMAND_SVM_MIGRATE_MEM, Svm, Nothing),
            Self::SvmFree | Self::SvmFreeCallback => (CL_COMMAND_SVM_FREE, Svm, Nothing),
        }
    }

    pub fn event_type(self) -> u32 {
        self.facts().0
    }

    pub fn source(self) -> Medium {
        self.facts().1
    }

    pub fn target(self) -> Medium {
        self.facts().2
    }

    pub fn uses(self, medium: Medium) -> bool {
        self.source() == medium || self.target() == medium
    }

    pub fn needs(self) -> Need {
        Need::images().when(self.uses(Medium::Image))
            & Storage::Coarse.needs().when(self.uses(Medium::Svm))
            & Need::opencl(2, 1).when(self == Self::SvmMigrate)
            & Need::device_bits("native kernels", CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL)
                .when(self == Self::NativeKernel)
    }

    /// What it takes to record the command, beyond command buffers.
    pub fn needs_to_record(self) -> Need {
        self.needs() & Need::command_buffers_since(Revision::SVM).when(self.uses(Medium::Svm))
    }

    pub fn is_kernel(self) -> bool {
        matches!(self, Self::Kernel | Self::SlowKernel | Self::Task)
    }

    /// Whether the command runs code or only orders, as opposed to transferring data.
    pub fn is_execution(self) -> bool {
        self <= Self::Barrier
    }

    pub fn is_map(self) -> bool {
        matches!(self, Self::Map | Self::MapImage | Self::SvmMap)
    }

    pub fn is_unmap(self) -> bool {
        matches!(self, Self::Unmap | Self::SvmUnmap)
    }

    pub fn frees(self) -> bool {
        self.event_type() == CL_COMMAND_SVM_FREE
    }

    pub fn brings_data_to_host(self) -> bool {
        self.is_map() || self.target() == Medium::Host
    }

    pub fn can_block(self) -> bool {
        self.brings_data_to_host() || self.source() == Medium::Host || self == Self::SvmCopy
    }

    /// A command that writes what this one reads, if any can.
    pub fn producer(self) -> Self {
        match self.source() {
            Medium::Image => Self::WriteImage,
            Medium::Svm => Self::SvmFill,
            _ => Self::Kernel,
        }
    }

    /// A command that reads what this one writes, if any can.
    pub fn consumer(self) -> Self {
        match self.target() {
            Medium::Image => Self::ReadImage,
            Medium::Svm => Self::SvmCopy,
            _ => Self::Kernel,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_is_on_the_device_can_be_produced_and_consumed() {
        let on_device = |medium| [Medium::Buffer, Medium::Image, Medium::Svm].contains(&medium);
        for &command in Command::ALL {
            let (source, target) = (command.source(), command.target());
            assert_eq!(command.producer().target() == source, on_device(source), "{command}");
            assert_eq!(command.consumer().source() == target, on_device(target), "{command}");
        }
    }
}
