//! Bytes in a buffer, an image, SVM or host memory.

use crate::cl::{Buffer, ClResult, Image, Memory, Queue};
use std::sync::Arc;

/// Whatever a command reads or writes. Clones share it. Asking for another kind than it is panics.
#[derive(Clone)]
pub enum Object {
    /// In the place of an operand that a command does not have.
    Nothing,
    /// Host memory that no kernel sees.
    Host(Memory<u8>),
    Buffer(Buffer<u8>),
    Image(Arc<Image>),
    /// Memory that kernels share with the host, wherever it was allocated.
    Svm(Memory<u8>),
}

impl Object {
    pub fn buffer(&self) -> &Buffer<u8> {
        let Self::Buffer(buffer) = self else { panic!("the object is no buffer") };
        buffer
    }

    pub fn image(&self) -> &Image {
        let Self::Image(image) = self else { panic!("the object is no image") };
        image
    }

    pub fn memory(&self) -> &Memory<u8> {
        let (Self::Host(memory) | Self::Svm(memory)) = self else { panic!("the object has no address") };
        memory
    }

    /// Waits for `queue`, and reads the bytes as a program would. An image's are packed.
    #[track_caller]
    pub fn read(&self, queue: &Queue) -> ClResult<Vec<u8>> {
        match self {
            Self::Nothing => Ok(Vec::new()),
            Self::Host(memory) | Self::Svm(memory) => memory.read(queue),
            Self::Buffer(buffer) => buffer.read(queue),
            Self::Image(image) => image.read(queue),
        }
    }

    /// Like [`Self::read`], beside a command that is held: SVM is not mapped, since that command may map it too,
    /// and host memory takes no OpenCL call.
    #[track_caller]
    pub fn peek(&self, queue: &Queue) -> ClResult<Vec<u8>> {
        match self {
            Self::Host(memory) => Ok(memory.load()),
            Self::Svm(memory) => {
                let copy = Memory::host(queue.context(), &vec![0; memory.len()]);
                queue.enqueue().blocking(true).svm_copy(&copy.ptr(), &memory.ptr(), memory.len())?;
                Ok(copy.load())
            }
            _ => self.read(queue),
        }
    }
}

impl From<Image> for Object {
    fn from(image: Image) -> Self {
        Self::Image(Arc::new(image))
    }
}
