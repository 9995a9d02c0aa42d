//! The values of a scalar type that is chosen at run time.
//!
//! A value is carried as its bits, in the low end of a `u64`. Exact models use whole numbers, as `i128`, instead.

use super::ScalarTy;
use bytemuck::pod_collect_to_vec;
use half::f16;
use std::ops::RangeInclusive;

/// Values as bits.
impl ScalarTy {
    /// All of the type's bits.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The highest bit, which is the sign where the type has one.
    pub const fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn is_nan(self, value: u64) -> bool {
        self.is_float() && self.real(value).is_nan()
    }

    /// `a < b` in OpenCL C.
    pub fn less(self, a: u64, b: u64) -> bool {
        if self.is_float() { self.real(a) < self.real(b) } else { self.wrap(a.into()) < self.wrap(b.into()) }
    }

    /// The bits in hexadecimal, and for a floating-point type what they mean.
    pub fn show_bits(self, value: u64) -> String {
        let hex = format!("{value:#0width$x}", width = 2 + 2 * self.size());
        if self.is_float() { format!("{hex} ({:?})", self.real(value)) } else { hex }
    }

    /// Elements as a device stores them. Bits beyond the type's are dropped.
    pub fn pack(self, values: &[u64]) -> Vec<u8> {
        let values = values.iter().copied();
        match self.size() {
            1 => values.map(|value| value as u8).collect(),
            2 => values.flat_map(|value| (value as u16).to_ne_bytes()).collect(),
            4 => values.flat_map(|value| (value as u32).to_ne_bytes()).collect(),
            _ => values.flat_map(u64::to_ne_bytes).collect(),
        }
    }

    /// The reverse of [`pack`](Self::pack).
    pub fn unpack(self, bytes: &[u8]) -> Vec<u64> {
        match self.size() {
            1 => bytes.iter().copied().map(u64::from).collect(),
            2 => pod_collect_to_vec::<u8, u16>(bytes).into_iter().map(u64::from).collect(),
            4 => pod_collect_to_vec::<u8, u32>(bytes).into_iter().map(u64::from).collect(),
            _ => pod_collect_to_vec(bytes),
        }
    }
}

/// Values as whole numbers.
impl ScalarTy {
    /// The unbroken run of whole numbers that the type holds exactly. For an integer, that is every value.
    pub const fn exact_range(self) -> RangeInclusive<i128> {
        let most = self.exact_max();
        match self {
            _ if self.is_float() => -most..=most,
            _ if self.is_unsigned() => 0..=most,
            _ => -most - 1..=most,
        }
    }

    /// The end of [`exact_range`](Self::exact_range).
    pub const fn exact_max(self) -> i128 {
        match self {
            _ if self.is_float() => 2 << self.fraction_bits(),
            _ if self.is_unsigned() => self.mask() as i128,
            _ => self.sign() as i128 - 1,
        }
    }

    /// The value of this integer type that has the low bits of `number`. Panics for a floating-point type.
    pub const fn wrap(self, number: i128) -> i128 {
        assert!(!self.is_float(), "only integers wrap");
        let spare = i128::BITS - self.bits();
        if self.is_unsigned() { number & self.mask() as i128 } else { number << spare >> spare }
    }
}

/// Floating-point values as bits. Each of these panics for an integer type.
impl ScalarTy {
    /// How many bits of the significand are stored.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::Half => f16::MANTISSA_DIGITS - 1,
            Self::Float => f32::MANTISSA_DIGITS - 1,
            Self::Double => f64::MANTISSA_DIGITS - 1,
            _ => not_a_float(),
        }
    }

    /// The bit that makes a NaN quiet.
    pub const fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits() - 1)
    }

    /// The number that the bits stand for.
    pub fn real(self, value: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(value as u16).into(),
            Self::Float => f32::from_bits(value as u32).into(),
            Self::Double => f64::from_bits(value),
            _ => not_a_float(),
        }
    }

    /// The bits of the value nearest to `real`.
    pub fn nearest(self, real: f64) -> u64 {
        match self {
            Self::Half => f16::from_f64(real).to_bits().into(),
            Self::Float => (real as f32).to_bits().into(),
            Self::Double => real.to_bits(),
            _ => not_a_float(),
        }
    }
}

const fn not_a_float() -> ! {
    panic!("an integer type was taken for a floating-point one")
}

#[cfg(test)]
mod tests {
    use super::{ScalarTy::*, *};

    #[test]
    fn order_follows_the_sign_and_the_size() {
        assert!(Int.less(0x8000_0000, 1) && Char.less(0xff, 0) && Float.less(0xbf80_0000, 1));
        assert!(!Uint.less(0x8000_0000, 1) && !Long.less(0x8000_0000, 1) && !Ulong.less(u64::MAX, 1));
        assert!(!Half.less(0x8000, 0) && !Half.less(0x7e00, 0) && !Half.less(0, 0x7e00));
    }

    #[test]
    fn packing_keeps_the_low_bits_in_the_host_s_byte_order() {
        let values = [0x0102_0304_0506_0708, u64::MAX, 0];
        for &ty in ScalarTy::ALL {
            assert_eq!(ty.pack(&values).len(), 3 * ty.size());
            assert_eq!(ty.unpack(&ty.pack(&values)), values.map(|value| value & ty.mask()), "{ty}");
        }
        assert_eq!(Short.pack(&values[..1]), 0x0708_i16.to_ne_bytes());
    }

    #[test]
    fn an_integer_wraps_just_beyond_its_range() {
        assert_eq!([Char, Ulong].map(ScalarTy::exact_range), [-128..=127, 0..=u64::MAX.into()]);
        for &ty in ScalarTy::ALL.iter().filter(|ty| !ty.is_float()) {
            let (low, high) = ty.exact_range().into_inner();
            assert_eq!([low - 1, low, high, high + 1].map(|n| ty.wrap(n)), [high, low, high, low], "{ty}");
        }
    }

    #[test]
    fn a_float_rounds_just_beyond_its_exact_range() {
        for ty in [Half, Float, Double] {
            let is_exact = |number: i128| ty.real(ty.nearest(number as f64)) as i128 == number;
            let (low, high) = ty.exact_range().into_inner();
            assert!([low, low + 1, high - 1, high].map(is_exact) == [true; 4], "{ty}");
            assert!(!is_exact(low - 1) && !is_exact(high + 1), "{ty}");
        }
    }

    #[test]
    fn only_a_float_is_a_nan_or_shown_as_a_number() {
        assert_eq!([Half, Float, Double].map(ScalarTy::quiet_bit), [1 << 9, 1 << 22, 1 << 51]);
        assert!(Half.is_nan(0x7e00) && !Half.is_nan(0x7c00) && !Ushort.is_nan(0x7e00));
        assert_eq!([Half.show_bits(0xbc00), Int.show_bits(10)], ["0xbc00 (-1.0)", "0x0000000a"]);
    }
}
