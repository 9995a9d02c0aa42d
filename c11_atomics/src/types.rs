//! The types that have an atomic counterpart, and what that needs of a device.

use harness::{
    base::{Axis, Label},
    device::{Caps, INT64_ATOMICS},
    prelude::*,
    types::AddressTy,
};
use std::{borrow::Cow, fmt};

/// The `TYPE` of `atomic_TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Fixed(ScalarTy),
    Address(AddressTy),
}

impl Ty {
    pub const INT: Self = Self::Fixed(ScalarTy::Int);
    pub const UINT: Self = Self::Fixed(ScalarTy::Uint);
    pub const LONG: Self = Self::Fixed(ScalarTy::Long);
    pub const ULONG: Self = Self::Fixed(ScalarTy::Ulong);
    pub const FLOAT: Self = Self::Fixed(ScalarTy::Float);
    pub const DOUBLE: Self = Self::Fixed(ScalarTy::Double);
    pub const HALF: Self = Self::Fixed(ScalarTy::Half);
    /// The types that are the same on every device.
    pub const FIXED: [Self; 7] =
        [Self::INT, Self::UINT, Self::LONG, Self::ULONG, Self::FLOAT, Self::DOUBLE, Self::HALF];

    pub fn is_float(self) -> bool {
        matches!(self, Self::Fixed(ty) if ty.is_float())
    }

    /// Whether it has 64 bits on every device.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Fixed(ty) if ty.bits() == 64)
    }

    /// The type on a device whose addresses have this many bits.
    pub fn scalar(self, address_bits: u32) -> ScalarTy {
        match self {
            Self::Fixed(ty) => ty,
            Self::Address(ty) => ty.scalar(address_bits),
        }
    }

    /// For an integer, one unsigned type that has its size on every device.
    pub fn without_sign(self) -> Self {
        match self {
            Self::Fixed(ty) if ty.is_float() => self,
            Self::Fixed(ty) => Self::Fixed(ty.unsigned()),
            Self::Address(_) => Self::Address(AddressTy::Uintptr),
        }
    }

    /// The type of what `atomic_fetch_add` and `atomic_fetch_sub` take.
    pub fn difference(self) -> Self {
        match self {
            Self::Address(AddressTy::Intptr | AddressTy::Uintptr) => Self::Address(AddressTy::Ptrdiff),
            _ => self,
        }
    }

    /// What a device must claim for `atomic_TYPE` to exist.
    pub fn needs(self) -> Need {
        const WIDE: &str = "64-bit atomics";
        fn has_wide(caps: &Caps) -> bool {
            INT64_ATOMICS.iter().all(|name| caps.has_extension(name))
        }
        match self {
            // For an integer, the extensions of its atomics are claim enough.
            Self::Fixed(ty) => {
                Need::that(WIDE, has_wide).when(self.is_wide()) & Need::scalar(ty).when(ty.is_float())
            }
            Self::Address(_) => Need::that(WIDE, |caps| caps.address_bits == 32 || has_wide(caps)),
        }
    }

    /// OpenCL C for the value whose bits are the integer `bits`.
    pub fn cl_value(self, bits: &str) -> String {
        self.float_bits().map_or(format!("({self}){bits}"), |int| format!("as_{self}(({int}){bits})"))
    }

    /// OpenCL C for the bits of `value`, as an integer.
    pub fn cl_bits(self, value: &str) -> String {
        self.float_bits().map_or(value.into(), |int| format!("as_{int}({value})"))
    }

    /// The integer that holds the bits of a floating-point type.
    fn float_bits(self) -> Option<ScalarTy> {
        match self {
            Self::Fixed(ty) if ty.is_float() => Some(ty.unsigned()),
            _ => None,
        }
    }
}

impl Label for Ty {
    fn label(&self) -> Cow<'static, str> {
        match self {
            Self::Fixed(ty) => ty.label(),
            Self::Address(ty) => ty.label(),
        }
    }
}

impl Axis for Ty {
    fn values() -> Vec<Self> {
        let integers = [Self::INT, Self::UINT, Self::LONG, Self::ULONG].into_iter();
        let addresses = AddressTy::ALL.iter().copied().map(Self::Address);
        integers.chain(addresses).chain([Self::FLOAT, Self::DOUBLE, Self::HALF]).collect()
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_of_an_address_s_size_need_64_bit_atomics_only_where_addresses_are_wide() {
        let present = |address_bits| {
            let caps = Caps { address_bits, ..Caps::default() };
            let types = Ty::values().into_iter().filter(|ty| ty.needs().unmet(&caps).is_none());
            Vec::from_iter(types.map(|ty| ty.to_string())).join(" ")
        };
        assert_eq!(present(32), "int uint intptr_t uintptr_t size_t ptrdiff_t float");
        assert_eq!(present(64), "int uint float");
    }

    #[test]
    fn a_float_is_reinterpreted_and_an_integer_converted() {
        assert_eq!([Ty::HALF.cl_value("x"), Ty::DOUBLE.cl_bits("x")], ["as_half((ushort)x)", "as_ulong(x)"]);
        assert_eq!([Ty::LONG.cl_value("x"), Ty::LONG.cl_bits("x")], ["(long)x", "x"]);
    }
}
