//! The axes that say where memory comes from.

use harness::prelude::*;

/// The kinds that `clSVMAlloc` gives.
pub const ALLOCATED: [Storage; 3] = [Storage::Coarse, Storage::Fine, Storage::FineAtomics];
/// Every kind that a kernel can be given a pointer to.
pub const SHARED: [Storage; 4] = [Storage::Coarse, Storage::Fine, Storage::FineAtomics, Storage::System];

/// Any SVM at all, and with it the SVM calls.
pub fn any_svm() -> Need {
    Need::that("SVM", |caps| caps.svm != 0)
}

/// The largest type is `long16`, or `int16` on a device without 64-bit integers.
pub fn type_of_size(bytes: usize) -> Need {
    Need::int64().when(bytes == ScalarTy::Long.vector(16).size())
}

axis! {
    /// One side of a copy.
    pub enum Place {
        Coarse = "coarse",
        Fine = "fine",
        FineAtomics = "fine_atomics",
        /// Host memory that kernels use too.
        System = "system",
        /// Host memory that no kernel sees, which a copy accepts on every device.
        Host = "host",
    }
}

impl Place {
    pub fn storage(self) -> Storage {
        match self {
            Self::Coarse => Storage::Coarse,
            Self::Fine => Storage::Fine,
            Self::FineAtomics => Storage::FineAtomics,
            Self::System | Self::Host => Storage::System,
        }
    }

    pub fn needs(self) -> Need {
        if self == Self::Host { any_svm() } else { self.storage().needs() }
    }
}

axis! {
    /// What kernels may do with an allocation.
    pub enum Access {
        Default = "default", ReadWrite = "read_write", ReadOnly = "read_only", WriteOnly = "write_only",
    }
}

impl Access {
    pub fn flags(self) -> u64 {
        match self {
            Self::Default => 0,
            Self::ReadWrite => CL_MEM_READ_WRITE,
            Self::ReadOnly => CL_MEM_READ_ONLY,
            Self::WriteOnly => CL_MEM_WRITE_ONLY,
        }
    }

    /// The flags of `clSVMAlloc` for this access to `storage`.
    pub fn svm_flags(self, storage: Storage) -> u64 {
        self.flags() | storage.svm_flags().expect("a kind that clSVMAlloc gives")
    }

    pub fn reads(self) -> bool {
        self != Self::WriteOnly
    }

    pub fn writes(self) -> bool {
        self != Self::ReadOnly
    }
}
