//! The axes that say where memory comes from.

use harness::{cl::usm::Usm, kits::usm::AnyStorage, prelude::*};

pub use harness::kits::usm::Api;

/// The kinds that `clSVMAlloc` gives.
pub const ALLOCATED: [Storage; 3] = [Storage::Coarse, Storage::Fine, Storage::FineAtomics];
/// Every kind that a kernel can be given a pointer to.
pub const SHARED: [Storage; 4] = [Storage::Coarse, Storage::Fine, Storage::FineAtomics, Storage::System];

/// Any SVM at all, and with it the SVM calls.
pub fn any_svm() -> Need {
    Api::Svm.needs()
}

/// The one of two things that belongs to `api`, for a test that is declared for both.
pub fn by<T>(api: Api, svm: T, usm: T) -> T {
    if api == Api::Svm { svm } else { usm }
}

/// The largest type is `long16`, or `int16` on a device without 64-bit integers.
pub fn type_of_size(bytes: usize) -> Need {
    Need::int64().when(bytes == ScalarTy::Long.vector(16).size())
}

axis! {
    /// A kind of memory that has an address. A test is declared once for SVM and once for USM, and keeps its own.
    pub enum Place {
        Coarse = "coarse",
        Fine = "fine",
        FineAtomics = "fine_atomics",
        /// Host memory that kernels use too.
        System = "system",
        /// Host memory that no kernel sees, which a copy accepts on every device.
        Host = "host",
        UsmHost = "usm_host",
        UsmDevice = "usm_device",
        UsmShared = "usm_shared",
        UsmCrossDevice = "usm_cross_device",
        UsmSystem = "usm_system",
    }
}

impl Place {
    /// Every kind that a kernel can be given a pointer to.
    pub fn for_kernels() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&place| place != Self::Host)
    }

    /// The kinds that the driver allocates.
    pub fn allocated() -> impl Iterator<Item = Self> {
        Self::for_kernels().filter(|place| place.is_allocated())
    }

    pub fn is_allocated(self) -> bool {
        !matches!(self, Self::System | Self::Host | Self::UsmSystem)
    }

    /// Whether this is what USM's hints are meant for.
    pub fn is_shared_usm(self) -> bool {
        matches!(self, Self::UsmShared | Self::UsmCrossDevice)
    }

    /// Whether it belongs to one device.
    pub fn is_of_one_device(self) -> bool {
        matches!(self, Self::UsmDevice | Self::UsmShared)
    }

    pub fn storage(self) -> AnyStorage {
        use AnyStorage::Core;
        match self {
            Self::Coarse => Core(Storage::Coarse),
            Self::Fine => Core(Storage::Fine),
            Self::FineAtomics => Core(Storage::FineAtomics),
            Self::System | Self::Host => Core(Storage::System),
            Self::UsmHost => AnyStorage::Usm(Usm::Host),
            Self::UsmDevice => AnyStorage::Usm(Usm::Device),
            Self::UsmShared => AnyStorage::Usm(Usm::Shared),
            Self::UsmCrossDevice => AnyStorage::Usm(Usm::CrossDevice),
            Self::UsmSystem => AnyStorage::Usm(Usm::System),
        }
    }

    fn of(storage: AnyStorage) -> Self {
        Self::for_kernels().find(|place| place.storage() == storage).expect("a buffer has no address")
    }

    pub fn usm(self) -> Option<Usm> {
        if let AnyStorage::Usm(kind) = self.storage() { Some(kind) } else { None }
    }

    /// The functions for this kind. Plain host memory goes with either.
    pub fn api(self) -> Api {
        if self.usm().is_some() { Api::Usm } else { Api::Svm }
    }

    pub fn goes_with(self, api: Api) -> bool {
        self == Self::Host || self.api() == api
    }

    pub fn needs(self) -> Need {
        self.needs_with(self.api())
    }

    pub fn needs_with(self, api: Api) -> Need {
        if self == Self::Host { api.needs() } else { self.storage().needs() }
    }
}

impl From<Storage> for Place {
    fn from(storage: Storage) -> Self {
        Self::of(AnyStorage::Core(storage))
    }
}

impl From<Usm> for Place {
    fn from(kind: Usm) -> Self {
        Self::of(AnyStorage::Usm(kind))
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
