//! The atomic types, and their arithmetic on raw bits.

use half::f16;
use harness::{device::Caps, prelude::*};

axis! {
    pub enum Ty {
        Int = "int", Uint = "uint", Long = "long", Ulong = "ulong",
        Intptr = "intptr_t", Uintptr = "uintptr_t", Size = "size_t", Ptrdiff = "ptrdiff_t",
        Float = "float", Double = "double", Half = "half",
    }
}

impl Ty {
    pub fn is_float(self) -> bool {
        self >= Self::Float
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Ulong | Self::Double)
    }

    /// The type on a device whose addresses have this many bits.
    pub fn number(self, address_bits: u32) -> Number {
        let (bits, kind) = match self {
            Self::Int => (32, Kind::Signed),
            Self::Uint => (32, Kind::Unsigned),
            Self::Long => (64, Kind::Signed),
            Self::Ulong => (64, Kind::Unsigned),
            Self::Intptr | Self::Ptrdiff => (address_bits, Kind::Signed),
            Self::Uintptr | Self::Size => (address_bits, Kind::Unsigned),
            Self::Float => (32, Kind::Float),
            Self::Double => (64, Kind::Float),
            Self::Half => (16, Kind::Float),
        };
        Number { bits, kind }
    }

    /// What a device must claim for `atomic_TYPE` to exist.
    pub fn needs(self) -> Need {
        const WIDE: &str = "64-bit atomics";
        fn has_wide(caps: &Caps) -> bool {
            caps.has_extension("cl_khr_int64_base_atomics")
                && caps.has_extension("cl_khr_int64_extended_atomics")
        }
        match self {
            Self::Int | Self::Uint | Self::Float => Need::nothing(),
            Self::Long | Self::Ulong => Need::that(WIDE, has_wide),
            Self::Double => Need::that(WIDE, has_wide) & Need::fp64(),
            Self::Half => Need::extension("cl_khr_fp16"),
            _ => Need::that(WIDE, |caps| caps.address_bits == 32 || has_wide(caps)),
        }
    }

    /// OpenCL C for the value whose bits are the integer `bits`.
    pub fn cl_value(self, bits: &str) -> String {
        self.same_size().map_or(format!("({self}){bits}"), |int| format!("as_{self}(({int}){bits})"))
    }

    /// OpenCL C for the bits of `value`, as an integer.
    pub fn cl_bits(self, value: &str) -> String {
        self.same_size().map_or(value.into(), |int| format!("as_{int}({value})"))
    }

    fn same_size(self) -> Option<&'static str> {
        match self {
            Self::Half => Some("ushort"),
            Self::Float => Some("uint"),
            Self::Double => Some("ulong"),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// A type of known width. Its values are the low bits of a `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub bits: u32,
    pub kind: Kind,
}

impl Number {
    pub fn bytes(self) -> usize {
        self.bits as usize / 8
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    pub fn is_float(self) -> bool {
        self.kind == Kind::Float
    }

    /// The stored bits of a float's significand.
    pub fn fraction_bits(self) -> u32 {
        match self.bits {
            16 => 10,
            32 => 23,
            _ => 52,
        }
    }

    pub fn real(self, value: u64) -> f64 {
        match self.bits {
            16 => f16::from_bits(value as u16).into(),
            32 => f32::from_bits(value as u32).into(),
            _ => f64::from_bits(value),
        }
    }

    /// The float nearest to `real`.
    pub fn nearest(self, real: f64) -> u64 {
        match self.bits {
            16 => f16::from_f64(real).to_bits().into(),
            32 => (real as f32).to_bits().into(),
            _ => real.to_bits(),
        }
    }

    pub fn is_nan(self, value: u64) -> bool {
        self.is_float() && self.real(value).is_nan()
    }

    /// The bit that makes a NaN quiet.
    pub fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits() - 1)
    }

    pub fn less(self, a: u64, b: u64) -> bool {
        match self.kind {
            Kind::Signed => a ^ self.sign() < b ^ self.sign(),
            Kind::Unsigned => a < b,
            Kind::Float => self.real(a) < self.real(b),
        }
    }

    pub fn show(self, value: u64) -> String {
        let hex = format!("{value:#0width$x}", width = 2 + 2 * self.bytes());
        if self.is_float() { format!("{hex} ({:?})", self.real(value)) } else { hex }
    }

    /// Elements as a device stores them.
    pub fn pack(self, values: &[u64]) -> Vec<u8> {
        match self.bits {
            16 => bytemuck::pod_collect_to_vec(&Vec::from_iter(values.iter().map(|&value| value as u16))),
            32 => bytemuck::pod_collect_to_vec(&Vec::from_iter(values.iter().map(|&value| value as u32))),
            _ => bytemuck::pod_collect_to_vec(values),
        }
    }

    pub fn unpack(self, bytes: &[u8]) -> Vec<u64> {
        match self.bits {
            16 => bytemuck::pod_collect_to_vec::<u8, u16>(bytes).into_iter().map(u64::from).collect(),
            32 => bytemuck::pod_collect_to_vec::<u8, u32>(bytes).into_iter().map(u64::from).collect(),
            _ => bytemuck::pod_collect_to_vec(bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_follows_the_kind_and_the_width() {
        let below_one = |ty: Ty, value| ty.number(64).less(value, 1);
        assert!(below_one(Ty::Int, 0x8000_0000) && below_one(Ty::Float, 0xbf80_0000));
        assert!(!below_one(Ty::Uint, 0x8000_0000) && !below_one(Ty::Ptrdiff, 0x8000_0000));
        assert!(Ty::Ptrdiff.number(32).less(0x8000_0000, 1));
    }
}
