//! The integer types that are as wide as a device's addresses.

use super::ScalarTy;

crate::axis! {
    /// Labelled as in OpenCL C. These types have no vectors, and cannot be arguments of a kernel.
    pub enum AddressTy { Intptr = "intptr_t", Uintptr = "uintptr_t", Size = "size_t", Ptrdiff = "ptrdiff_t" }
}

impl AddressTy {
    /// The type with the same values, on a device whose addresses have 32 or 64 bits.
    pub const fn scalar(self, address_bits: u32) -> ScalarTy {
        let signed = if address_bits == 32 { ScalarTy::Int } else { ScalarTy::Long };
        match self {
            Self::Intptr | Self::Ptrdiff => signed,
            Self::Uintptr | Self::Size => signed.unsigned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{ScalarTy::*, *};

    #[test]
    fn the_size_follows_the_device_and_the_sign_does_not() {
        let on = |address_bits| Vec::from_iter(AddressTy::ALL.iter().map(|ty| ty.scalar(address_bits)));
        assert_eq!(on(32), [Int, Uint, Uint, Int]);
        assert_eq!(on(64), [Long, Ulong, Ulong, Long]);
    }
}
