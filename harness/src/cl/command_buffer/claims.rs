//! What a device claims of command buffers, and which versions of the extensions can be called.

use crate::{
    cl::{consts::*, info::version_in},
    device::{Need, Probe, Query},
};
use std::{fmt, panic::RefUnwindSafe};

pub(super) const BASE: &str = "cl_khr_command_buffer";
pub(super) const MUTABLE: &str = "cl_khr_command_buffer_mutable_dispatch";
pub(super) const MULTI_DEVICE: &str = "cl_khr_command_buffer_multi_device";
/// Until 0.9.6, this capability stood for out-of-order queues.
const CAPABILITY_OUT_OF_ORDER: u64 = 1 << 3;

/// An entry of `CL_DEVICE_EXTENSIONS_WITH_VERSION`.
pub(super) type NamedVersion = [u8; 68];

/// The version of an extension. A constant names the first version of `cl_khr_command_buffer` with a rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(pub u32, pub u32, pub u32);

impl Revision {
    pub const FINALIZED_ONCE: Self = Self(0, 9, 1);
    pub const CONTEXT_QUERY: Self = Self(0, 9, 2);
    /// A command buffer retains its queues, kernels and the memory objects of its copies and fills.
    pub const RETAINS: Self = Self(0, 9, 3);
    pub const SVM: Self = Self(0, 9, 4);
    /// Every recording function takes properties. Before, only that of a kernel did.
    pub const COMMAND_PROPERTIES: Self = Self(0, 9, 5);
    pub const QUEUE_QUERY: Self = Self(0, 9, 6);
    /// A substitute queue may have other properties than the one that was recorded to.
    pub const ANY_SUBSTITUTE: Self = Self(0, 9, 7);
    /// There is no pending state, and submissions that are ordered are no simultaneous use.
    pub const NEVER_PENDING: Self = Self(0, 9, 8);

    /// The version of one of the three extensions, if it is one whose signatures are known.
    pub(super) fn known(listed: &[NamedVersion], name: &str) -> Option<Self> {
        let [major, minor, patch] = version_in(listed, name)?;
        let revision = Self(major, minor, patch);
        matches!(
            (name, revision),
            (BASE, Self(0, 9, 0 | 5..=8) | Self(1, 0, 0))
                | (MUTABLE, Self(0, 9, 3..=5))
                | (MULTI_DEVICE, Self(0, 9, 1..=2))
        )
        .then_some(revision)
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// A device's claims. What its version has no query for holds the value that the version implies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Claims {
    pub revision: Revision,
    /// `CL_COMMAND_BUFFER_CAPABILITY_*`.
    pub capabilities: u64,
    /// The properties that a queue must have, and those that it may have, to run a command buffer.
    pub required: u64,
    pub supported: u64,
    /// With mutable dispatch in a known version, the `CL_MUTABLE_DISPATCH_*` fields that can be updated.
    pub updatable: Option<u64>,
    /// With the multi-device extension in a known version, the `CL_COMMAND_BUFFER_PLATFORM_*` bits.
    pub multi_device: Option<u64>,
}

impl Claims {
    /// Nothing, unless the device has `cl_khr_command_buffer` in a known version.
    pub fn of(device: &Probe) -> Option<Self> {
        let listed = || device.list(Query::Device(CL_DEVICE_EXTENSIONS_WITH_VERSION));
        let listed = device.caps.has_extension(BASE).then(listed)??;
        let revision = Revision::known(&listed, BASE)?;
        let bits = |query| device.number(query).unwrap_or(0);
        let capabilities = bits(Query::Device(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR));
        let supported = match revision >= Revision::QUEUE_QUERY {
            true => bits(Query::Device(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR)),
            false if capabilities & CAPABILITY_OUT_OF_ORDER != 0 => u64::MAX,
            false => !CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        };
        let layered = |name, query| Revision::known(&listed, name).map(|_| bits(query));
        Some(Self {
            revision,
            capabilities,
            required: bits(Query::Device(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)),
            supported: supported & device.caps.queue_properties,
            updatable: layered(MUTABLE, Query::Device(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR)),
            multi_device: layered(MULTI_DEVICE, Query::Platform(CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR)),
        })
    }

    /// A claim about command buffers, which a device without them does not make; `name` completes "needs …".
    pub fn need(
        name: impl Into<String>,
        holds: impl Fn(Self) -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Need {
        Need::asking(name.into(), move |device| Some(Self::of(device).is_some_and(&holds)))
    }
}

impl Need {
    pub fn command_buffers() -> Self {
        Claims::need(format!("{BASE} in a version with known signatures"), |_| true)
    }

    pub fn command_buffers_since(revision: Revision) -> Self {
        Claims::need(format!("{BASE} {revision}"), move |claims| claims.revision >= revision)
    }

    pub fn mutable_dispatch() -> Self {
        Claims::need(format!("{MUTABLE} in a version with known signatures"), |it| it.updatable.is_some())
    }

    pub fn multi_device_command_buffers() -> Self {
        let name = format!("{MULTI_DEVICE} in a version with known signatures");
        Claims::need(name, |claims| claims.multi_device.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_version_of_the_very_extension_is_known() {
        let known = |packed: u32, listed: &str, name| {
            let mut entry = [0; 68];
            entry[..4].copy_from_slice(&packed.to_ne_bytes());
            entry[4..][..listed.len()].copy_from_slice(listed.as_bytes());
            Revision::known(&[entry], name)
        };
        assert_eq!(known(0x9006, BASE, BASE), Some(Revision(0, 9, 6)));
        assert_eq!(known(0x40_0000, BASE, BASE), Some(Revision(1, 0, 0)));
        assert_eq!([0x9004, 0x9009, 0x40_1000].map(|packed| known(packed, BASE, BASE)), [None; 3]);
        assert_eq!([known(0x9001, MUTABLE, MUTABLE), known(0x9005, MUTABLE, BASE)], [None; 2]);
    }
}
