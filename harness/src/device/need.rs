//! What a case needs of a device, as data. Needs combine with `&`.

use crate::device::{Caps, Version};
use std::ops::BitAnd;

#[derive(Clone, Copy, Debug)]
enum Claim {
    OpenCl(Version),
    OpenClC(Version),
    Extension(&'static str),
    Bits { name: &'static str, query: fn(&Caps) -> u64, mask: u64 },
    Holds(&'static str, fn(&Caps) -> bool),
}

impl Claim {
    /// The claim in words, if the device does not make it.
    fn missing(self, caps: &Caps) -> Option<String> {
        match self {
            Self::OpenCl(version) => (caps.version < version).then(|| format!("OpenCL {version}")),
            Self::OpenClC(version) => (caps.opencl_c < version).then(|| format!("OpenCL C {version}")),
            Self::Extension(name) => (!caps.has_extension(name)).then(|| name.into()),
            Self::Bits { name, query, mask } => (query(caps) & mask != mask).then(|| name.into()),
            Self::Holds(name, holds) => (!holds(caps)).then(|| name.into()),
        }
    }
}

/// Claims that a device must all make, or the case is Skip.
#[derive(Clone, Debug, Default)]
pub struct Need(Vec<Claim>);

impl Need {
    pub fn nothing() -> Self {
        Self::default()
    }

    pub fn opencl(major: u32, minor: u32) -> Self {
        Self(vec![Claim::OpenCl(Version(major, minor))])
    }

    pub fn opencl_c(major: u32, minor: u32) -> Self {
        Self(vec![Claim::OpenClC(Version(major, minor))])
    }

    pub fn extension(name: &'static str) -> Self {
        Self(vec![Claim::Extension(name)])
    }

    /// All bits of `mask` in a bit-field; `name` completes "needs …".
    pub fn bits(name: &'static str, query: fn(&Caps) -> u64, mask: u64) -> Self {
        Self(vec![Claim::Bits { name, query, mask }])
    }

    /// Any other claim; `name` completes "needs …".
    pub fn that(name: &'static str, holds: fn(&Caps) -> bool) -> Self {
        Self(vec![Claim::Holds(name, holds)])
    }

    pub fn int64() -> Self {
        Self::that("64-bit integers", |caps| caps.int64)
    }

    pub fn fp64() -> Self {
        Self::that("double precision", |caps| caps.fp64)
    }

    pub fn images() -> Self {
        Self::that("images", |caps| caps.images)
    }

    pub fn read_write_images() -> Self {
        Self::that("read-write images", |caps| caps.read_write_images)
    }

    pub fn generic_address_space() -> Self {
        Self::that("the generic address space", |caps| caps.generic_address_space)
    }

    pub fn program_scope_variables() -> Self {
        Self::that("program-scope variables", |caps| caps.program_scope_variables)
    }

    pub fn non_uniform_groups() -> Self {
        Self::that("non-uniform work-groups", |caps| caps.non_uniform_groups)
    }

    pub fn work_group_collectives() -> Self {
        Self::that("work-group collective functions", |caps| caps.work_group_collectives)
    }

    pub fn sub_groups() -> Self {
        Self::that("sub-groups", |caps| caps.sub_groups)
    }

    pub fn device_enqueue() -> Self {
        Self::that("device-side enqueue", |caps| caps.device_enqueue)
    }

    pub fn out_of_order_queues() -> Self {
        let mask = cl3::ext::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        Self::bits("out-of-order queues", |caps| caps.queue_properties, mask)
    }

    /// This need where `condition` holds, and nothing otherwise.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::nothing() }
    }

    /// The reason to skip, which names everything that is missing.
    pub fn unmet(&self, caps: &Caps) -> Option<String> {
        let mut missing = Vec::new();
        for name in self.0.iter().filter_map(|claim| claim.missing(caps)) {
            if !missing.contains(&name) {
                missing.push(name);
            }
        }
        (!missing.is_empty()).then(|| format!("needs {}", missing.join(", ")))
    }

    /// How much is asked for: the lower, the more devices can run the case.
    pub(crate) fn weight(&self) -> usize {
        self.0.len()
    }
}

impl BitAnd for Need {
    type Output = Self;

    fn bitand(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skip_names_each_missing_claim_once() {
        let caps = Caps { version: Version(1, 2), images: true, ..Caps::default() };
        let need = Need::opencl(2, 0) & Need::images() & Need::extension("cl_x") & Need::opencl(2, 0);
        assert_eq!(need.unmet(&caps).unwrap(), "needs OpenCL 2.0, cl_x");
        assert_eq!((Need::images() & Need::fp64().when(false)).unmet(&caps), None);
    }
}
