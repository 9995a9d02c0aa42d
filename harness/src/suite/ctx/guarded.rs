//! Kernel inputs and outputs with guard bytes on both sides.

use super::Ctx;
use crate::{
    base::trace::{self, Check},
    cl::{Arg, Buffer, ClResult, Kernel, Memory, consts::*},
    types::compare,
};
use anyhow::Result;
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use std::fmt::Debug;

const GUARD: u8 = 0x5c;
const POISON: u8 = 0xa5;
/// The least size of a guard: the alignment of the largest type.
const GUARD_BYTES: usize = 128;
/// That in a reproducer, whose sub-buffers must be aligned for other devices too.
const PORTABLE_GUARD_BYTES: usize = 512;

const UNDERRUN: &str = "the guard bytes before the data: something wrote out of bounds";
const OVERRUN: &str = "the guard bytes after the data: something wrote out of bounds";
const UNREAD: &str =
    "the read delivered nothing: it succeeded and wrote no byte, as when a kernel before it never ran";

enum Place<T> {
    /// A kernel is given the sub-buffer, so it needs no offset to stay clear of the guard.
    Buffer {
        inner: Buffer<T>,
        whole: Buffer<u8>,
    },
    Memory {
        inner: Memory<T>,
        whole: Memory<u8>,
    },
}

/// Elements between two guards, which [`Ctx::read`] checks. It is a kernel argument as it stands.
pub struct Guarded<T> {
    place: Place<T>,
    pub(super) guard: usize,
}

impl<T: Pod> Guarded<T> {
    /// The elements, if they are in a buffer.
    pub fn buffer(&self) -> &Buffer<T> {
        let Place::Buffer { inner, .. } = &self.place else { panic!("SVM is no buffer") };
        inner
    }

    /// The elements, if they are in SVM or USM.
    pub fn memory(&self) -> &Memory<T> {
        let Place::Memory { inner, .. } = &self.place else { panic!("a buffer has no address") };
        inner
    }
}

impl<T: Pod> Arg for Guarded<T> {
    fn set(&self, kernel: &Kernel, index: u32) -> ClResult<()> {
        match &self.place {
            Place::Buffer { inner, .. } => inner.set(kernel, index),
            Place::Memory { inner, .. } => inner.arg().set(kernel, index),
        }
    }
}

impl Ctx<'_> {
    /// `len` elements that no test expects: every byte is 0xa5.
    pub fn poison<T: Pod>(&self, len: usize) -> Vec<T> {
        pod_collect_to_vec(&vec![POISON; len * size_of::<T>()])
    }

    /// A guarded buffer that holds `values`.
    #[track_caller]
    pub fn buffer<T: Pod>(&self, values: &[T]) -> ClResult<Guarded<T>> {
        let (guard, bytes) = self.with_guards(values);
        let whole = Buffer::from_slice(self.context(), CL_MEM_READ_WRITE, &bytes)?;
        let inner = whole.sub(0, guard, size_of_val(values))?.cast();
        Ok(Guarded { place: Place::Buffer { inner, whole }, guard })
    }

    /// Guarded memory that holds `values`. `allocate` is given the bytes that it takes.
    #[track_caller]
    pub(crate) fn guarded_memory<T: Pod>(
        &self,
        values: &[T],
        allocate: impl FnOnce(usize) -> ClResult<Memory<u8>>,
    ) -> ClResult<Guarded<T>> {
        let (guard, bytes) = self.with_guards(values);
        let whole = allocate(bytes.len())?;
        whole.write(self.queue(), &bytes)?;
        let inner = whole.slice(guard..guard + size_of_val(values)).cast();
        Ok(Guarded { place: Place::Memory { inner, whole }, guard })
    }

    /// The size of a guard, and the bytes of `values` between two.
    fn with_guards<T: Pod>(&self, values: &[T]) -> (usize, Vec<u8>) {
        trace::describe(trace::element_of::<T>(), "");
        let least = if trace::keeps_data() { PORTABLE_GUARD_BYTES } else { GUARD_BYTES };
        let fence = vec![GUARD; least.max(self.caps().base_align)];
        (fence.len(), [&fence, cast_slice(values), &fence].concat())
    }

    /// A guarded buffer for output.
    #[track_caller]
    pub fn poisoned_buffer<T: Pod>(&self, len: usize) -> ClResult<Guarded<T>> {
        self.buffer(&self.poison(len))
    }

    /// Waits for [`Self::queue`] and reads the elements. A changed guard is a failure.
    #[track_caller]
    pub fn read<T: Pod>(&self, guarded: &Guarded<T>) -> Result<Vec<T>> {
        let bytes = match &guarded.place {
            Place::Buffer { whole, .. } => whole.read(self.queue())?,
            Place::Memory { whole, .. } => whole.read(self.queue())?,
        };
        Ok(pod_collect_to_vec(between_guards(&bytes, guarded.guard)?))
    }

    /// Reads the elements and compares their bits with `expected`.
    #[track_caller]
    pub fn expect_contents<T: Pod + Debug>(
        &self,
        what: &str,
        guarded: &Guarded<T>,
        expected: &[T],
    ) -> Result<()> {
        self.expect_slice(what, &self.read(guarded)?, expected)
    }
}

fn between_guards(bytes: &[u8], guard: usize) -> Result<&[u8], compare::Wrong> {
    let (fence, end) = (vec![GUARD; guard], bytes.len() - guard);
    // A read starts with poison in its destination, and no guard is poison.
    let is_unread = bytes.iter().all(|&byte| byte == POISON);
    for (offset, what) in [(0, if is_unread { UNREAD } else { UNDERRUN }), (end, OVERRUN)] {
        compare::same_bits(what, &bytes[offset..][..guard], &fence).inspect_err(|wrong| {
            trace::note_failure(Check::Part { offset, right: trace::named(what, &fence) }, wrong);
        })?;
    }
    Ok(&bytes[guard..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_that_wrote_nothing_is_not_taken_for_a_stray_write() {
        assert_eq!(between_guards(&[GUARD, POISON, GUARD], 1).unwrap(), [POISON]);
        assert_eq!(between_guards(&[POISON; 3], 1).unwrap_err().what, UNREAD);
    }

    #[test]
    fn a_write_to_either_guard_is_found() {
        assert_eq!(between_guards(&[GUARD, 1, GUARD], 1).unwrap(), [1]);
        assert!(between_guards(&[0, 1, GUARD], 1).unwrap_err().what.contains("before"));
        assert!(between_guards(&[GUARD, 1, 0], 1).unwrap_err().what.contains("after"));
    }
}
