//! The source or target of a command: bytes in a buffer, an image, SVM or host memory.

use super::command::Medium;
use harness::{
    cl::{ClResult, Image, ImageDesc},
    prelude::*,
};
use std::sync::Arc;

#[derive(Clone)]
pub enum Side {
    Nothing,
    Host(Memory<u8>),
    Buffer(Buffer<u8>),
    Image(Arc<Image>),
    Svm(Memory<u8>),
}

/// The pixels of a square image with this many bytes.
pub fn pixels(bytes: usize) -> [usize; 3] {
    let edge = (bytes / 4).isqrt();
    [edge, edge, 1]
}

impl Side {
    pub fn new(medium: Medium, queue: &Queue, bytes: &[u8]) -> ClResult<Self> {
        let (context, flags) = (queue.context(), CL_MEM_READ_WRITE);
        Ok(match medium {
            Medium::Nothing => Self::Nothing,
            Medium::Host => Self::Host(Memory::host(context, bytes)),
            Medium::Buffer => Self::Buffer(Buffer::from_slice(context, flags, bytes)?),
            Medium::Image => {
                let desc =
                    ImageDesc::new(CL_MEM_OBJECT_IMAGE2D, [CL_RGBA, CL_UNSIGNED_INT8], pixels(bytes.len()));
                Self::Image(Arc::new(Image::from_slice(context, flags, desc, bytes)?))
            }
            Medium::Svm => {
                let memory = Memory::svm(context, flags, bytes.len(), 0)?;
                memory.write(queue, bytes)?;
                Self::Svm(memory)
            }
        })
    }

    /// The contents, read through `queue` and without waiting for any other.
    pub fn read(&self, queue: &Queue) -> ClResult<Option<Vec<u8>>> {
        Ok(Some(match self {
            Self::Nothing => return Ok(None),
            Self::Host(memory) => memory.load(),
            Self::Buffer(buffer) => buffer.read(queue)?,
            Self::Image(image) => image.read(queue)?,
            // Not by mapping, since the command under test may map it too.
            Self::Svm(memory) => {
                let copy = Memory::host(queue.context(), &vec![0; memory.len()]);
                queue.enqueue().blocking(true).svm_copy(&copy.ptr(), &memory.ptr(), memory.len())?;
                copy.load()
            }
        }))
    }

    pub fn buffer(&self) -> &Buffer<u8> {
        let Self::Buffer(buffer) = self else { panic!("the command has no buffer here") };
        buffer
    }

    /// The image and its origin.
    pub fn image(&self) -> (&Image, [usize; 3]) {
        let Self::Image(image) = self else { panic!("the command has no image here") };
        (image, [0; 3])
    }

    pub fn memory(&self) -> &Memory<u8> {
        let (Self::Host(memory) | Self::Svm(memory)) = self else {
            panic!("the command has no address here")
        };
        memory
    }
}
