//! What a device claims, read once. `cl::Device::caps` fills it in for every OpenCL version.

use crate::device::DeviceId;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, fmt};

/// An OpenCL or OpenCL C version: major, minor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// Finds the version in a string such as `OpenCL 3.0 PoCL` or `OpenCL C 1.2`.
    pub fn find(text: &str) -> Option<Self> {
        let (major, minor) = text.split(' ').find_map(|word| word.split_once('.'))?;
        Some(Self(major.parse().ok()?, minor.parse().ok()?))
    }

    /// Unpacks a `cl_version`.
    pub fn unpack(packed: u32) -> Self {
        Self(packed >> 22, (packed >> 12) & 0x3ff)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// A device's claims. What its version has no query for holds the value that the version implies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caps {
    pub id: DeviceId,
    pub version: Version,
    pub platform_version: Version,
    /// The newest OpenCL C that the device accepts; programs are built as this.
    pub opencl_c: Version,
    pub opencl_c_versions: BTreeSet<Version>,
    /// `CL_DEVICE_OPENCL_C_FEATURES`; empty before 3.0.
    pub opencl_c_features: BTreeSet<String>,
    pub extensions: BTreeSet<String>,
    /// `CL_DEVICE_IL_VERSION`; empty without intermediate languages.
    pub il_version: String,
    /// `CL_DEVICE_TYPE`.
    pub kind: u64,
    pub address_bits: u32,
    pub compute_units: usize,
    pub max_group_size: usize,
    pub max_item_sizes: [usize; 3],
    pub local_mem_size: usize,
    pub max_alloc_size: u64,
    /// The alignment of a sub-buffer's origin, in bytes.
    pub base_align: usize,
    pub int64: bool,
    pub fp64: bool,
    pub images: bool,
    pub read_write_images: bool,
    /// `CL_DEVICE_QUEUE_ON_HOST_PROPERTIES`.
    pub queue_properties: u64,
    pub max_sub_devices: usize,
    /// `CL_DEVICE_SVM_CAPABILITIES`.
    pub svm: u64,
    /// `CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES`.
    pub atomic_memory: u64,
    /// `CL_DEVICE_ATOMIC_FENCE_CAPABILITIES`.
    pub atomic_fence: u64,
    /// The bits of `cl_ext_float_atomics` for half, float and double.
    pub half_atomics: u64,
    pub float_atomics: u64,
    pub double_atomics: u64,
    pub generic_address_space: bool,
    pub program_scope_variables: bool,
    pub non_uniform_groups: bool,
    pub work_group_collectives: bool,
    pub sub_groups: bool,
    pub device_enqueue: bool,
}

impl Caps {
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    /// The features that decide which tests run, in a word or two each.
    pub fn highlights(&self) -> Vec<String> {
        let bits = |value: u64, names: &[&str]| {
            let set = names.iter().enumerate().filter(|&(bit, _)| value >> bit & 1 == 1);
            let list = Vec::from_iter(set.map(|(_, name)| *name)).join(" ");
            if list.is_empty() { "none".into() } else { list }
        };
        let atomics = ["relaxed", "acq_rel", "seq_cst", "work_item", "work_group", "device", "all_devices"];
        let optional = [
            (self.generic_address_space, "generic-pointers"),
            (self.program_scope_variables, "program-scope-variables"),
            (self.non_uniform_groups, "non-uniform-groups"),
            (self.work_group_collectives, "collectives"),
            (self.sub_groups, "sub-groups"),
            (self.float_atomics != 0, "float-atomics"),
            (self.device_enqueue, "device-enqueue"),
            (self.images, "images"),
            (self.il_version.contains("SPIR-V"), "SPIR-V"),
        ];
        vec![
            format!("OpenCL C: {}", self.opencl_c),
            format!("SVM: {}", bits(self.svm, &["coarse", "fine", "system", "atomics"])),
            format!("atomics: {}", bits(self.atomic_memory, &atomics)),
            format!("also: {}", Vec::from_iter(optional.iter().filter(|o| o.0).map(|o| o.1)).join(" ")),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_found_in_the_strings_of_real_drivers() {
        assert_eq!(Version::find("OpenCL 3.0 PoCL 3.1+debian"), Some(Version(3, 0)));
        assert_eq!(Version::find("OpenCL C 1.2 "), Some(Version(1, 2)));
        assert_eq!(Version::find("OpenCL"), None);
        assert_eq!(Version::unpack(0xc01000), Version(3, 1));
    }
}
