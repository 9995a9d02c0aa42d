//! One point of the matrix: what it calls, where its objects live, and what it needs of a device.

use crate::{op::Op, types::Ty};
use harness::{
    base::AtomicSwitches,
    cl::usm::Usm,
    device::{Caps, INT64_ATOMICS},
    kits::usm::{AnyStorage, Capability},
    prelude::*,
};

axis! {
    /// Where the atomic objects are.
    pub enum Place {
        Global = "global", ProgramScope = "program_scope", Local = "local", KernelScope = "kernel_scope",
        Svm = "svm",
    }
}

axis! {
    /// How the kernel reaches the call.
    pub enum Via { Inline = "inline", Function = "function", Generic = "generic" }
}

axis! {
    /// The two spellings of the OpenCL 1.x functions.
    pub enum Prefix { Atomic = "atomic", Atom = "atom" }
}

axis! {
    /// What a compiler can see to be the same in all work-items, and so may merge into one call.
    pub enum Uniform {
        Address = "address",
        /// The address and the operand.
        Operand = "operand",
        /// The address, and nothing uses the result.
        Unused = "address_without_result",
        /// The address, and the operand is a literal.
        Constant = "constant",
        /// The address, and the operand is the literal 1, so that a merged call is a count of its lanes.
        One = "constant_one",
    }
}

/// Who shares an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Team {
    SubGroup,
    Group,
    Device,
}

impl Place {
    pub fn is_declared(self) -> bool {
        matches!(self, Self::ProgramScope | Self::KernelScope)
    }

    pub fn is_local(self) -> bool {
        matches!(self, Self::Local | Self::KernelScope)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub op: Op,
    pub ty: Ty,
    /// None for the functions without `_explicit`.
    pub order: Option<Order>,
    /// The order of a compare-exchange that fails.
    pub failure: Option<Order>,
    pub scope: Option<Scope>,
    pub place: Place,
    /// The kind of unified memory that stands for the buffer of [`Place::Global`].
    pub usm: Option<Usm>,
    pub via: Via,
    /// NaNs, infinities and zeros instead of contention.
    pub special: bool,
    /// Calls the OpenCL 1.x function instead.
    pub legacy: Option<Prefix>,
    pub uniform: Option<Uniform>,
    /// A long race whose calls are summed up, instead of a script whose calls are logged.
    pub endures: bool,
}

impl Case {
    /// The function without `_explicit`, on a `uint` in a buffer.
    pub fn of(op: Op) -> Self {
        let (ty, place, via) = (Ty::UINT, Place::Global, Via::Inline);
        Self {
            op,
            ty,
            order: None,
            failure: None,
            scope: None,
            place,
            usm: None,
            via,
            special: false,
            legacy: None,
            uniform: None,
            endures: false,
        }
    }

    /// Whether OpenCL C has this call.
    pub fn exists(self) -> bool {
        let has_type = match self.op {
            Op::Init => self.ty != Ty::HALF,
            Op::Load | Op::Store | Op::Exchange | Op::Add | Op::Sub | Op::Min | Op::Max => true,
            _ => !self.ty.is_float(),
        };
        let has_orders = match (self.order, self.failure) {
            (None, failure) => failure.is_none() && self.scope.is_none(),
            (Some(order), Some(failure)) => failure.can_load() && failure <= order,
            (Some(order), None) if self.op == Op::Load => order.can_load(),
            (Some(order), None) if self.op == Op::Store => order.can_store(),
            (Some(_), None) => !self.op.compares(),
        };
        has_type && has_orders && (self.ty.is_float() || !self.special)
    }

    /// [`Self::exists`], for a test that crosses all operations with types. A flag has no type, and counts as `uint`.
    pub fn exists_once(self) -> bool {
        self.exists() && (self.op != Op::TestAndSet || self.ty == Ty::UINT)
    }

    /// Whether OpenCL 1.x has a function that promises as much.
    pub fn exists_in_1x(self, prefix: Prefix) -> bool {
        let has_type = match self.ty {
            Ty::INT | Ty::UINT => true,
            Ty::LONG | Ty::ULONG => prefix == Prefix::Atom,
            Ty::FLOAT => prefix == Prefix::Atomic && self.op == Op::Exchange,
            _ => false,
        };
        has_type
            && self.op.legacy_name().is_some()
            && self.order == Some(Order::Relaxed)
            && matches!(self.scope, Some(Scope::WorkGroup | Scope::Device))
            && self.via != Via::Generic
            && self.place != Place::ProgramScope
    }

    /// Whether a test of the 1.x functions has this case. Groups cannot share local memory.
    pub fn is_listed_in_1x(self) -> bool {
        self.legacy.is_some_and(|prefix| self.exists_in_1x(prefix))
            && (self.scope == Some(Scope::WorkGroup) || !self.place.is_local())
    }

    /// A compare-exchange fails with the strongest order that its own allows.
    pub fn with_failure(self) -> Self {
        let failure = self.order.filter(|_| self.op.compares()).map(|order| match order {
            Order::Release => Order::Relaxed,
            Order::AcqRel => Order::Acquire,
            order => order,
        });
        Self { failure, ..self }
    }

    /// The bits of the operand, if it is a literal. It changes the object's first value.
    pub fn literal(self) -> Option<u64> {
        let scalar = self.ty.scalar(64);
        let number = match self.uniform? {
            Uniform::One => 1,
            Uniform::Constant => 3,
            _ => return None,
        };
        Some(match self.op {
            Op::Min if scalar.is_float() => scalar.nearest(0.5),
            _ if scalar.is_float() => scalar.nearest(number as f64),
            Op::Max if scalar == scalar.unsigned() => scalar.mask() - number,
            _ => number,
        })
    }

    /// The case as `--old-api` changes it.
    pub fn switched(self, switches: &AtomicSwitches) -> Self {
        let prefix = if self.ty.is_wide() { Prefix::Atom } else { Prefix::Atomic };
        Self { legacy: self.legacy.or(switches.old_api.then_some(prefix)), ..self }
    }

    pub fn team(self) -> Team {
        match self.scope {
            Some(Scope::SubGroup) => Team::SubGroup,
            Some(Scope::WorkGroup) => Team::Group,
            _ if self.place.is_local() || self.op == Op::Init => Team::Group,
            _ => Team::Device,
        }
    }

    pub fn has_races(self) -> bool {
        !self.special && self.op != Op::Init
    }

    /// Whether the log can show that threads took turns. With a literal, only a sum or an xor keeps changing the object.
    pub fn can_show_overlap(self) -> bool {
        let keeps_changing = self.literal().is_none() || matches!(self.op, Op::Add | Op::Sub | Op::Xor);
        self.has_races() && self.uniform != Some(Uniform::Unused) && keeps_changing
    }

    /// Groups can overlap on a CPU only while they have its cores to themselves.
    pub fn company_in_a_race(self) -> Company {
        if self.team() == Team::Device { Company::Exclusive } else { Company::Any }
    }

    /// Whether the team is wider than the scope of its calls. See [`harness::kits::atomic::ACROSS_GROUPS`].
    pub fn may_race(self) -> bool {
        self.legacy.is_some() && self.team() == Team::Device
    }

    /// Whether host threads work on the kernel's objects.
    pub fn has_host(self) -> bool {
        self.place == Place::Svm && (self.op == Op::Init || self.scope.is_some_and(Scope::spans_host))
    }

    /// Whether a flag's orders make it a lock, which can guard plain data.
    pub fn locks(self) -> bool {
        self.op == Op::TestAndSet && !matches!(self.order, Some(Order::Relaxed | Order::Release))
    }

    /// The order of the second function of [`Op::pair`]. It asks no more of the device than the first.
    pub fn second_order(self) -> Option<Order> {
        match (self.op, self.order) {
            (Op::Load | Op::Store, _) => Some(Order::Relaxed),
            (Op::TestAndSet, Some(Order::Acquire | Order::AcqRel)) => Some(Order::Release),
            (_, order) => order,
        }
    }

    pub fn needs(self, switches: &AtomicSwitches) -> Need {
        let refused = |what, switch| Need::that(what, |_| false).condition().when(switch);
        let functions = match self.legacy {
            Some(prefix) if self.exists_in_1x(prefix) => self.legacy_needs(prefix),
            Some(_) => refused("functions that --old-api turns off", true),
            None if self.op == Op::Init => Need::opencl_c(2, 0) & self.ty.needs(),
            None => Need::atomic(self.order, self.scope) & self.ty.needs() & self.float_needs(),
        };
        let place = match self.place {
            Place::Global => self.usm.map_or(Need::nothing(), |kind| kind.needs_for(Capability::Atomics)),
            Place::Local | Place::KernelScope => {
                Need::that("8 KiB of local memory", |caps| caps.local_mem_size >= 8192)
            }
            Place::ProgramScope => {
                Need::program_scope_variables()
                    & refused("what --no-global-variables turns off", switches.no_global_variables)
            }
            Place::Svm => svm_needs(self.has_host(), switches),
        };
        let generic = Need::generic_address_space()
            & refused("what --no-generic-address-space turns off", switches.no_generic_address_space);
        // Only single precision may lack them, and only in the embedded profile.
        let special = Need::device_bits("infinities and NaNs", CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN)
            .when(self.special && self.ty == Ty::FLOAT);
        functions & place & generic.when(self.via == Via::Generic) & special
    }

    /// The memory that the kernel is given.
    pub fn storage(self, t: &Ctx) -> AnyStorage {
        let core = if self.place == Place::Svm { svm_storage(t) } else { Storage::Buffer };
        self.usm.map_or(AnyStorage::Core(core), AnyStorage::Usm)
    }

    /// The bits of `cl_ext_float_atomics`. A generic pointer needs those of both address spaces.
    fn float_needs(self) -> Need {
        let bit: u64 = match self.op {
            Op::Add | Op::Sub => 2,
            Op::Min | Op::Max => 4,
            _ => (self.ty == Ty::HALF).into(),
        };
        let mask = match (self.via, self.place.is_local()) {
            (Via::Generic, _) => bit | bit << 16,
            (_, true) => bit << 16,
            (_, false) => bit,
        };
        let query: fn(&Caps) -> u64 = match self.ty {
            Ty::HALF => |caps| caps.half_atomics,
            Ty::FLOAT => |caps| caps.float_atomics,
            _ => |caps| caps.double_atomics,
        };
        Need::bits("this operation of cl_ext_float_atomics", query, mask).when(self.ty.is_float() && bit != 0)
    }

    fn legacy_needs(self, prefix: Prefix) -> Need {
        let extended =
            matches!(self.op, Op::Min | Op::Max | Op::And | Op::Or | Op::Xor | Op::OrAnd | Op::Xor2);
        let width = if self.ty.is_wide() { 4 } else { 2 * usize::from(self.place.is_local()) };
        let extension = LEGACY_EXTENSIONS[width + usize::from(extended)];
        Need::opencl_c(1, 1) & Need::extension(extension).when(prefix == Prefix::Atom)
    }
}

pub const LEGACY_EXTENSIONS: [&str; 6] = [
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    INT64_ATOMICS[0],
    INT64_ATOMICS[1],
];

/// Work-items alone can use atomics on any kind of SVM; host threads need SVM atomics.
pub fn svm_needs(has_host: bool, switches: &AtomicSwitches) -> Need {
    let least = match (switches.use_host_ptr, has_host) {
        (true, _) => Storage::System,
        (false, true) => Storage::FineAtomics,
        (false, false) => Storage::Coarse,
    };
    least.needs() & Need::svm_atomics().when(has_host)
}

/// The finest kind of SVM that the device has.
pub fn svm_storage(t: &Ctx) -> Storage {
    if t.settings().atomics.use_host_ptr {
        return Storage::System;
    }
    let claimed = |storage: &Storage| storage.needs().unmet(t.caps()).is_none();
    [Storage::FineAtomics, Storage::Fine].into_iter().find(claimed).unwrap_or(Storage::Coarse)
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::device::Version;

    #[test]
    fn only_the_1x_functions_may_race_and_only_across_groups() {
        let case = |legacy, scope| Case { legacy, scope: Some(scope), ..Case::of(Op::Add) };
        assert!(case(Some(Prefix::Atomic), Scope::Device).may_race());
        assert!(
            !case(Some(Prefix::Atomic), Scope::WorkGroup).may_race() && !case(None, Scope::Device).may_race()
        );
    }

    #[test]
    fn a_minimal_device_runs_relaxed_work_group_cases_on_coarse_svm() {
        let caps = Caps { opencl_c: Version(3, 0), atomic_memory: 0b1_0001, svm: 1, ..Caps::default() };
        let (order, scope) = (Some(Order::Relaxed), Some(Scope::WorkGroup));
        let case = Case { order, scope, place: Place::Svm, ..Case::of(Op::Add) };
        let unmet = |case: Case| case.needs(&AtomicSwitches::default()).unmet(&caps);
        assert_eq!(unmet(case), None);
        assert!(unmet(Case { ty: Ty::FLOAT, ..case }).unwrap().contains("cl_ext_float_atomics"));
        assert_eq!(unmet(Case { ty: Ty::FLOAT, op: Op::Exchange, ..case }), None);
        assert!(unmet(Case { scope: Some(Scope::AllDevices), ..case }).unwrap().contains("SVM atomics"));
    }
}
