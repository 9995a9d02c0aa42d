//! The kinds of storage that a test's data can live in.

use crate::{
    cl::{ClResult, Context, Memory, consts::*},
    device::Need,
    suite::{Ctx, Guarded},
};
use bytemuck::Pod;

crate::axis! {
    /// Where data lives.
    pub enum Storage {
        Buffer = "buffer",
        Coarse = "coarse",
        Fine = "fine",
        FineAtomics = "fine_atomics",
        /// Ordinary host memory, shared as fine-grain system SVM.
        System = "system",
    }
}

impl Storage {
    /// The three kinds of shared virtual memory.
    pub const SVM: [Self; 3] = [Self::Coarse, Self::Fine, Self::System];

    pub fn needs(self) -> Need {
        let svm = |name, bit| Need::bits(name, |caps| caps.svm, bit);
        match self {
            Self::Buffer => Need::nothing(),
            Self::Coarse => svm("coarse-grain SVM", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
            Self::Fine => svm("fine-grain buffer SVM", CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
            Self::FineAtomics => Self::Fine.needs() & Need::svm_atomics(),
            Self::System => svm("fine-grain system SVM", CL_DEVICE_SVM_FINE_GRAIN_SYSTEM),
        }
    }

    /// The flags of `clSVMAlloc` that choose this kind, if it comes from there.
    pub fn svm_flags(self) -> Option<u64> {
        match self {
            Self::Buffer | Self::System => None,
            Self::Coarse => Some(0),
            Self::Fine => Some(CL_MEM_SVM_FINE_GRAIN_BUFFER),
            Self::FineAtomics => Some(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS),
        }
    }

    /// A whole allocation of this kind, without guards and with undefined contents. Not for `Buffer`.
    #[track_caller]
    pub fn allocate<T: Pod>(self, context: &Context, len: usize) -> ClResult<Memory<T>> {
        assert_ne!(self, Self::Buffer, "a buffer has no address");
        match self.svm_flags() {
            Some(flags) => Memory::svm(context, CL_MEM_READ_WRITE | flags, len, 0),
            None => Ok(Memory::host(context, &vec![T::zeroed(); len])),
        }
    }
}

impl Need {
    pub fn svm_atomics() -> Self {
        Self::bits("SVM atomics", |caps| caps.svm, CL_DEVICE_SVM_ATOMICS)
    }
}

impl Ctx<'_> {
    /// Guarded storage of any kind that holds `values`.
    #[track_caller]
    pub fn store<T: Pod>(&self, storage: Storage, values: &[T]) -> ClResult<Guarded<T>> {
        match storage {
            Storage::Buffer => self.buffer(values),
            _ => self.guarded_memory(values, |bytes| storage.allocate(self.context(), bytes)),
        }
    }
}
