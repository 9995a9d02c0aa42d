//! Tracked buffers, of every kind of storage.

use super::{Object, Tracked};
use crate::{
    cl::{Buffer, ClResult, Memory, Ptr, consts::*},
    suite::Ctx,
};
use anyhow::Result;

crate::axis! {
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

    /// A buffer of `len` random bytes.
    pub fn track(self, t: &Ctx, len: usize) -> Result<Tracked> {
        self.track_with(t, CL_MEM_READ_WRITE, len)
    }

    /// Like [`Self::track`], with these flags of access.
    pub fn track_with(self, t: &Ctx, flags: u64, len: usize) -> Result<Tracked> {
        let margin = if self == Self::Sub { t.caps().base_align } else { 0 };
        if (len + 2 * margin) as u64 > t.caps().max_alloc_size {
            return Err(t.skip(format_args!("needs a buffer of {} bytes", len + 2 * margin)));
        }
        let (model, context) = (t.rng().vec::<u8>(len + 2 * margin), t.context());
        let skew = usize::from(self == Self::Unaligned);
        let host = Memory::host(context, &[&[0][..skew], &model].concat()).slice(skew..skew + model.len());
        let pointer = if self == Self::Device { Ptr::NULL } else { host.ptr() };
        let whole = Buffer::create(context, flags | self.flags(), model.len(), pointer)?;
        if self == Self::Device {
            let staging = Buffer::from_slice(context, CL_MEM_READ_ONLY, &model)?;
            t.queue().enqueue().copy((&staging, 0), (&whole, 0), len)?.wait()?;
        }
        if self.flags() != CL_MEM_USE_HOST_PTR {
            // The driver must have its own copy by now.
            host.store(&t.poison(model.len()));
        }
        let object = Object::Buffer(if margin > 0 { whole.sub(0, margin, len)? } else { whole.clone() });
        Ok(Tracked { object, whole: Object::Buffer(whole), model, margin, origin: Some((self, host)) })
    }
}

impl Tracked {
    /// The memory of `CL_MEM_USE_HOST_PTR`.
    pub fn host(&self) -> Option<&Memory<u8>> {
        let (backing, memory) = self.origin.as_ref()?;
        (backing.flags() == CL_MEM_USE_HOST_PTR).then_some(memory)
    }

    /// Releases a buffer at once. Freeing the memory that it was made from waits for all commands, so that is left
    /// to the caller.
    pub fn release(self) -> Option<Memory<u8>> {
        self.origin.map(|(_, memory)| memory)
    }

    /// Like [`Self::check`], for a buffer that the host may not read.
    pub fn check_by_copy(&self, t: &Ctx, what: &str) -> Result<()> {
        t.expect_slice(what, &copy_out(t, self.whole.buffer())?, &self.model)
    }
}

/// Reads a buffer through a copy of it.
pub fn copy_out(t: &Ctx, buffer: &Buffer<u8>) -> ClResult<Vec<u8>> {
    let copy = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &t.poison(buffer.len()))?;
    t.queue().enqueue().copy((buffer, 0), (&copy, 0), buffer.len())?;
    copy.read(t.queue())
}
