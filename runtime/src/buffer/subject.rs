//! A buffer under test, with the host's model of its bytes.

use harness::{cl::ClResult, prelude::*};

axis! {
    /// Where a buffer's storage comes from.
    pub enum Backing {
        Device = "device", Copied = "copy_host_ptr", Allocated = "alloc_host_ptr", Used = "use_host_ptr",
        /// `CL_MEM_USE_HOST_PTR` at an odd address.
        Unaligned = "unaligned_host_ptr",
        /// The middle of a larger buffer.
        Sub = "sub_buffer",
    }
}

impl Backing {
    pub fn flags(self) -> u64 {
        match self {
            Self::Device => 0,
            Self::Copied | Self::Sub => CL_MEM_COPY_HOST_PTR,
            Self::Allocated => CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
            Self::Used | Self::Unaligned => CL_MEM_USE_HOST_PTR,
        }
    }
}

pub struct Subject {
    pub buffer: Buffer<u8>,
    /// The memory of `CL_MEM_USE_HOST_PTR`.
    pub host: Option<Memory<u8>>,
    /// The memory that the buffer was made from.
    origin: Memory<u8>,
    /// The parent of a sub-buffer, and otherwise the buffer itself.
    whole: Buffer<u8>,
    model: Vec<u8>,
    margin: usize,
}

impl Subject {
    /// A buffer of `len` random bytes.
    pub fn new(t: &Ctx, backing: Backing, len: usize) -> Result<Self> {
        Self::with_flags(t, backing, CL_MEM_READ_WRITE, len)
    }

    pub fn with_flags(t: &Ctx, backing: Backing, flags: u64, len: usize) -> Result<Self> {
        let margin = if backing == Backing::Sub { t.caps().base_align } else { 0 };
        let (model, context) = (t.rng().vec::<u8>(len + 2 * margin), t.context());
        let skew = usize::from(backing == Backing::Unaligned);
        let host = Memory::host(context, &[&[0][..skew], &model].concat()).slice(skew..skew + model.len());
        let pointer = if backing == Backing::Device { Ptr::NULL } else { host.ptr() };
        let whole = Buffer::create(context, flags | backing.flags(), model.len(), pointer)?;
        if backing == Backing::Device {
            let staging = Buffer::from_slice(context, CL_MEM_READ_ONLY, &model)?;
            t.queue().enqueue().copy((&staging, 0), (&whole, 0), len)?.wait()?;
        }
        let is_used = backing.flags() == CL_MEM_USE_HOST_PTR;
        if !is_used {
            // The driver must have its own copy by now.
            host.store(&t.poison(model.len()));
        }
        let buffer = if margin > 0 { whole.sub(0, margin, len)? } else { whole.clone() };
        Ok(Self { buffer, host: is_used.then(|| host.clone()), origin: host, whole, model, margin })
    }

    /// Releases the buffer at once. Freeing host memory waits for all commands, so that is left to the caller.
    pub fn release(self) -> Memory<u8> {
        self.origin
    }

    /// What the buffer must hold.
    pub fn model(&mut self) -> &mut [u8] {
        &mut self.model[self.margin..][..self.buffer.len()]
    }

    /// Compares the buffer, and the rest of its parent, with the model.
    pub fn check(&self, t: &Ctx, what: &str) -> Result<()> {
        t.expect_slice(what, &self.whole.read(t.queue())?, &self.model)
    }

    /// Like [`Self::check`], for a buffer that the host may not read.
    pub fn check_by_copy(&self, t: &Ctx, what: &str) -> Result<()> {
        t.expect_slice(what, &copy_out(t, &self.whole)?, &self.model)
    }
}

/// Reads a buffer through a copy of it.
pub fn copy_out(t: &Ctx, buffer: &Buffer<u8>) -> ClResult<Vec<u8>> {
    let copy = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &t.poison(buffer.len()))?;
    t.queue().enqueue().copy((buffer, 0), (&copy, 0), buffer.len())?;
    copy.read(t.queue())
}
