//! Unified shared memory as a kind of storage, and what a device must claim for it and for device addresses.

use super::storage::Storage;
use crate::{
    base::Label,
    cl::{
        ClResult, Context, Enqueue, Enqueued, Kernel, Memory, Ptr,
        consts::*,
        device_address,
        info::version_in,
        usm::{Request, Usm},
    },
    device::{Need, Query},
    suite::{Ctx, Guarded},
};
use bytemuck::Pod;
use std::borrow::Cow;

const EXTENSION: &str = "cl_intel_unified_shared_memory";

crate::axis! {
    /// What a device can do with a kind of USM, in the order of the bits.
    pub enum Capability {
        Access = "access",
        Atomics = "atomics",
        /// While the host or another device uses the memory.
        ConcurrentAccess = "concurrent_access",
        ConcurrentAtomics = "concurrent_atomics",
    }
}

impl Capability {
    pub fn bit(self) -> u64 {
        1 << self as u32
    }
}

impl Usm {
    /// The kinds that the driver allocates.
    pub const ALLOCATED: [Self; 4] = [Self::Host, Self::Device, Self::Shared, Self::CrossDevice];

    /// The name of the device's query for this kind's capabilities.
    pub fn query(self) -> u32 {
        match self {
            Self::Host => CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
            Self::Device => CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
            Self::Shared => CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
            Self::CrossDevice => CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
            Self::System => CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL,
        }
    }

    pub fn needs(self) -> Need {
        Need::usm() & self.claims(Capability::Access)
    }

    pub fn needs_for(self, capability: Capability) -> Need {
        self.needs() & self.claims(capability)
    }

    fn claims(self, capability: Capability) -> Need {
        Need::asking(format!("{self} with {capability}"), move |device| {
            let bits = || device.number(Query::Device(self.query()));
            Some(device.caps.has_extension(EXTENSION) && bits()? & capability.bit() != 0)
        })
    }
}

impl Need {
    /// The extension is written for a platform of OpenCL 2.0 or later.
    pub fn usm() -> Self {
        let is_2 = Self::that("a platform of OpenCL 2.0", |caps| caps.platform_version.0 >= 2);
        Self::extension(EXTENSION) & is_2.condition()
    }

    /// USM in this version or a later one. A device that lists no versions has the first.
    pub fn usm_version(major: u32, minor: u32) -> Self {
        Self::usm() & Self::listed_since(EXTENSION, [major, minor, 0])
    }

    pub fn device_addresses() -> Self {
        Self::opencl(3, 0) & Self::listed_since(device_address::EXTENSION, device_address::BY_VALUE)
    }

    fn listed_since(name: &'static str, least: [u32; 3]) -> Self {
        let [major, minor, patch] = least;
        Self::asking(format!("{name} {major}.{minor}.{patch}"), move |device| {
            let listed = || version_in(&device.list(Query::Device(CL_DEVICE_EXTENSIONS_WITH_VERSION))?, name);
            Some(device.caps.has_extension(name) && listed() >= Some(least))
        })
    }
}

/// Where data lives: in what the core specification has, or in USM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnyStorage {
    Core(Storage),
    Usm(Usm),
}

impl Label for AnyStorage {
    fn label(&self) -> Cow<'static, str> {
        match self {
            Self::Core(storage) => storage.label(),
            Self::Usm(kind) => kind.label(),
        }
    }
}

impl AnyStorage {
    pub fn needs(self) -> Need {
        match self {
            Self::Core(storage) => storage.needs(),
            Self::Usm(kind) => kind.needs(),
        }
    }

    /// As [`Storage::allocate`]. Give it to a kernel with [`Memory::arg`].
    #[track_caller]
    pub fn allocate<T: Pod>(self, context: &Context, len: usize) -> ClResult<Memory<T>> {
        match self {
            Self::Core(storage) => storage.allocate(context, len),
            Self::Usm(kind) => Request::new(context, kind).allocate(len),
        }
    }
}

impl Ctx<'_> {
    /// Guarded storage of any kind that holds `values`.
    #[track_caller]
    pub fn store_in<T: Pod>(&self, storage: AnyStorage, values: &[T]) -> ClResult<Guarded<T>> {
        match storage {
            AnyStorage::Core(storage) => self.store(storage, values),
            AnyStorage::Usm(_) => {
                self.guarded_memory(values, |bytes| storage.allocate(self.context(), bytes))
            }
        }
    }
}

crate::axis! {
    /// The two sets of functions that do the same things with addresses.
    pub enum Api { Svm = "svm", Usm = "usm" }
}

impl Api {
    /// The functions, and some memory to use them on.
    pub fn needs(self) -> Need {
        match self {
            Self::Svm => Need::that("SVM", |caps| caps.svm != 0),
            Self::Usm => Need::usm(),
        }
    }

    #[track_caller]
    pub fn copy<'q>(self, on: Enqueue<'q>, to: &Ptr, from: &Ptr, bytes: usize) -> ClResult<Enqueued<'q>> {
        match self {
            Self::Svm => on.svm_copy(to, from, bytes),
            Self::Usm => on.usm_copy(to, from, bytes),
        }
    }

    #[track_caller]
    pub fn fill<'q>(self, on: Enqueue<'q>, to: &Ptr, pattern: &[u8], bytes: usize) -> ClResult<Enqueued<'q>> {
        match self {
            Self::Svm => on.svm_fill(to, pattern, bytes),
            Self::Usm => on.usm_fill(to, pattern, bytes),
        }
    }

    /// Replaces the set of allocations that the kernel reaches other than through its arguments.
    #[track_caller]
    pub fn declare(self, kernel: &Kernel, pointers: &[Ptr]) -> ClResult<()> {
        match self {
            Self::Svm => kernel.set_svm_pointers(pointers),
            Self::Usm => kernel.set_usm_pointers(pointers),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::{Caps, Probe, Version};

    #[test]
    fn a_kind_needs_the_extension_and_its_own_bit() {
        let has = |extensions: &[&str], capability| {
            let extensions = extensions.iter().map(|name| name.to_string()).collect();
            let caps = Caps { extensions, platform_version: Version(3, 0), ..Caps::default() };
            let answer = |_| Some(3_u64.to_ne_bytes().to_vec());
            Usm::Host.needs_for(capability).unmet_on(&Probe::new(&caps, &answer)).is_none()
        };
        assert!(has(&[EXTENSION], Capability::Atomics));
        assert!(!has(&[EXTENSION], Capability::ConcurrentAccess) && !has(&[], Capability::Atomics));
    }
}
