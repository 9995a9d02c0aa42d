//! Memory orders and scopes: their names in OpenCL C, on the host, and in a device's claims.

use crate::{
    cl::consts::*,
    device::{Caps, Need},
};
use std::sync::atomic::Ordering;

/// Some drivers end every loop of a work-item once all of them together have made this many rounds. A long wait
/// stays below it by polling many times in each round.
pub const MOST_LOOP_ROUNDS: u32 = 65_535;

/// Why the OpenCL 1.x functions need not be atomic across groups.
pub const ACROSS_GROUPS: &str = "OpenCL C gives the 1.x functions only work-group scope \
    (https://github.com/KhronosGroup/SPIRV-LLVM-Translator/issues/934)";

crate::axis! {
    /// As an axis, `Option<Order>` adds the functions without `_explicit`.
    pub enum Order {
        Relaxed = "relaxed", Acquire = "acquire", Release = "release", AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

crate::axis! {
    /// As an axis, `Option<Scope>` adds the functions without a scope, which act at device scope.
    pub enum Scope {
        SubGroup = "sub_group",
        WorkGroup = "work_group",
        Device = "device",
        AllSvmDevices = "all_svm_devices",
        /// The name that OpenCL C 3.0 added for `AllSvmDevices`.
        AllDevices = "all_devices",
    }
}

impl Order {
    pub fn cl(self) -> String {
        format!("memory_order_{self}")
    }

    pub fn host(self) -> Ordering {
        match self {
            Self::Relaxed => Ordering::Relaxed,
            Self::Acquire => Ordering::Acquire,
            Self::Release => Ordering::Release,
            Self::AcqRel => Ordering::AcqRel,
            Self::SeqCst => Ordering::SeqCst,
        }
    }

    pub fn can_load(self) -> bool {
        !matches!(self, Self::Release | Self::AcqRel)
    }

    pub fn can_store(self) -> bool {
        !matches!(self, Self::Acquire | Self::AcqRel)
    }

    fn claim(self, query: fn(&Caps) -> u64, [acq_rel, seq_cst]: [&'static str; 2]) -> Need {
        match self {
            Self::Relaxed => Need::nothing(),
            Self::SeqCst => Need::bits(seq_cst, query, CL_DEVICE_ATOMIC_ORDER_SEQ_CST),
            _ => Need::bits(acq_rel, query, CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        }
    }
}

impl Scope {
    pub fn cl(self) -> String {
        format!("memory_scope_{self}")
    }

    /// Whether work-items of different groups may share an atomic at this scope.
    pub fn spans_groups(self) -> bool {
        self >= Self::Device
    }

    /// Whether the host may share an atomic at this scope.
    pub fn spans_host(self) -> bool {
        self >= Self::AllSvmDevices
    }

    fn claim(self, query: fn(&Caps) -> u64, [device, all_devices]: [&'static str; 2]) -> Need {
        match self {
            Self::SubGroup => Need::sub_groups(),
            Self::WorkGroup => Need::nothing(),
            Self::Device => Need::bits(device, query, CL_DEVICE_ATOMIC_SCOPE_DEVICE),
            Self::AllSvmDevices | Self::AllDevices => {
                Need::bits(all_devices, query, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)
                    & Need::opencl_c(3, 0).when(self == Self::AllDevices)
            }
        }
    }
}

impl Need {
    /// An atomic operation. No order means seq_cst, and no scope means device scope.
    pub fn atomic(order: impl Into<Option<Order>>, scope: impl Into<Option<Scope>>) -> Self {
        let (order, scope) = (order.into().unwrap_or(Order::SeqCst), scope.into().unwrap_or(Scope::Device));
        let query = |caps: &Caps| caps.atomic_memory;
        Self::opencl_c(2, 0)
            & order.claim(query, ["acq_rel atomics", "seq_cst atomics"])
            & scope.claim(query, ["device-scope atomics", "all-devices atomics"])
    }

    /// `atomic_work_item_fence`, or a barrier with a scope (use acq_rel).
    pub fn fence(order: Order, scope: Scope) -> Self {
        let query = |caps: &Caps| caps.atomic_fence;
        // OpenCL C has these names only with the features that the claims for atomic operations stand for.
        let named = |name, bit: u64| {
            Self::asking(name, move |device| Some(device.caps.atomic_memory & bit != 0)).condition()
        };
        Self::opencl_c(2, 0)
            & order.claim(query, ["acq_rel fences", "seq_cst fences"])
            & scope.claim(query, ["device-scope fences", "all-devices fences"])
            & named("seq_cst atomics", CL_DEVICE_ATOMIC_ORDER_SEQ_CST).when(order == Order::SeqCst)
            & named("device-scope atomics", CL_DEVICE_ATOMIC_SCOPE_DEVICE).when(scope == Scope::Device)
            & named("all-devices atomics", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES).when(scope.spans_host())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Version;

    #[test]
    fn a_fence_needs_the_feature_that_declares_its_order_and_scope() {
        let caps =
            Caps { opencl_c: Version(3, 0), atomic_memory: 0b1_0001, atomic_fence: !0, ..Caps::default() };
        let unmet = |order, scope| Need::fence(order, scope).unmet(&caps);
        assert_eq!(unmet(Order::AcqRel, Scope::WorkGroup), None);
        assert_eq!(unmet(Order::SeqCst, Scope::WorkGroup).unwrap(), "needs seq_cst atomics");
        assert_eq!(unmet(Order::AcqRel, Scope::Device).unwrap(), "needs device-scope atomics");
        assert_eq!(unmet(Order::AcqRel, Scope::AllSvmDevices).unwrap(), "needs all-devices atomics");
    }

    #[test]
    fn a_minimal_device_has_only_explicit_relaxed_work_group_atomics() {
        let caps = Caps { opencl_c: Version(3, 0), atomic_memory: 0b1_0001, ..Caps::default() };
        assert_eq!(Need::atomic(Order::Relaxed, Scope::WorkGroup).unmet(&caps), None);
        assert_eq!(Need::atomic(Order::Relaxed, None).unmet(&caps).unwrap(), "needs device-scope atomics");
        assert_eq!(
            Need::atomic(None, None).unmet(&caps).unwrap(),
            "needs seq_cst atomics, device-scope atomics"
        );
    }
}
