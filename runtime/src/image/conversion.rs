//! What a channel may become when it is read or written.

use super::texel::{Channel, Coding};
use harness::prelude::*;

/// How far a conversion may stray.
#[derive(Clone, Copy)]
pub struct Latitude {
    /// The error of reading a normalized channel.
    pub ulps: f64,
    /// Also allows what the specification does not clearly forbid: any rounding of channels under 8 bits, for
    /// which it has no rule, and a subnormal half that is read as zero.
    pub is_wide: bool,
    /// Whether the colour is a fill's. With `is_wide` it may become either sRGB code beside it: only `write_imagef`
    /// has a precision for that, and a device need not have that function for sRGB.
    pub is_fill: bool,
}

axis! {
    /// The sorts of values that are written. Each has its own finding.
    pub enum Sort { Ordinary = "values in range", Saturating = "values out of range", Special = "special values" }
}

const LEAST_NORMAL_HALF: f64 = 1.0 / 16384.0;

fn to_srgb(linear: f64) -> f64 {
    if linear < 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn from_srgb(coded: f64) -> f64 {
    if coded <= 0.04045 { coded / 12.92 } else { ((coded + 0.055) / 1.055).powf(2.4) }
}

fn is_same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

impl Channel {
    fn is_signed(self) -> bool {
        matches!(self.coding, Coding::Snorm | Coding::Int)
    }

    /// The largest code.
    fn most(self) -> f64 {
        (self.mask() >> u32::from(self.is_signed())).into()
    }

    /// A code as a whole number.
    fn number(self, code: u32) -> f64 {
        let spare = 32 - self.bits;
        if self.is_signed() { ((code << spare) as i32 >> spare).into() } else { code.into() }
    }

    /// A component of a kernel's colour as a number.
    fn component(self, bits: u32) -> f64 {
        match self.coding {
            Coding::Int => (bits as i32).into(),
            Coding::Uint => bits.into(),
            _ => f32::from_bits(bits).into(),
        }
    }

    /// What a code stands for.
    pub fn value(self, code: u32) -> f64 {
        match self.coding {
            Coding::Unorm | Coding::Snorm => (self.number(code) / self.most()).max(-1.0),
            Coding::Srgb => from_srgb(self.number(code) / self.most()),
            Coding::Half => ScalarTy::Half.real(code.into()),
            Coding::Float => f32::from_bits(code).into(),
            Coding::Int | Coding::Uint => self.number(code),
        }
    }

    pub fn may_read(self, code: u32, got: u32, latitude: Latitude) -> bool {
        let (exact, got) = (self.value(code), self.component(got));
        match self.coding {
            Coding::Unorm | Coding::Snorm if exact.fract() == 0.0 => got == exact,
            Coding::Unorm if self.bits < 8 && latitude.is_wide => (got - exact).abs() * self.most() <= 0.5,
            Coding::Unorm | Coding::Snorm => {
                // The rule's quotient can be taken as exact or as rounded.
                let ulp = exact.abs().log2().floor().exp2() * f64::from(f32::EPSILON);
                [exact, (exact as f32).into()].iter().any(|right| (got - right).abs() <= latitude.ulps * ulp)
            }
            Coding::Srgb => (to_srgb(got) * self.most() - self.number(code)).abs() <= 0.5,
            Coding::Half if latitude.is_wide && got == 0.0 => exact.abs() < LEAST_NORMAL_HALF,
            Coding::Float if (exact as f32).is_subnormal() && got == 0.0 => true,
            _ => is_same(got, exact),
        }
    }

    /// What `given` is before rounding: a code with a fraction, or a floating-point value.
    pub fn ideal(self, given: u32) -> f64 {
        let (given, most) = (self.component(given), self.most());
        match self.coding {
            Coding::Unorm => given.clamp(0.0, 1.0) * most,
            Coding::Snorm => given.clamp(-1.0, 1.0) * most,
            Coding::Srgb => to_srgb(given.clamp(0.0, 1.0)) * most,
            Coding::Int => given.clamp(-most - 1.0, most),
            Coding::Uint => given.min(most),
            Coding::Half | Coding::Float => given,
        }
    }

    /// A code in the terms of [`Self::ideal`].
    pub fn stored(self, code: u32) -> f64 {
        if matches!(self.coding, Coding::Half | Coding::Float) { self.value(code) } else { self.number(code) }
    }

    pub fn may_write(self, given: u32, code: u32, latitude: Latitude) -> bool {
        let (ideal, got) = (self.ideal(given), self.stored(code));
        match self.coding {
            Coding::Unorm if self.bits < 8 && latitude.is_wide => (got - ideal).abs() < 1.0,
            Coding::Srgb if latitude.is_wide && latitude.is_fill => (got - ideal).abs() < 1.0,
            // The two lowest signed codes both mean -1.
            Coding::Unorm | Coding::Snorm | Coding::Srgb => (got.max(-self.most()) - ideal).abs() <= 0.6,
            Coding::Half => {
                let nearest = ScalarTy::Half.nearest(ideal);
                let toward_zero = nearest - u64::from(ScalarTy::Half.real(nearest).abs() > ideal.abs());
                [nearest, toward_zero].iter().any(|&right| is_same(got, ScalarTy::Half.real(right)))
                    || got == 0.0 && ideal != 0.0 && ideal.abs() < LEAST_NORMAL_HALF
            }
            _ => is_same(got, ideal) || got == 0.0 && (ideal as f32).is_subnormal(),
        }
    }

    /// The codes at which reading tends to go wrong.
    pub fn edge_codes(self) -> [u32; 8] {
        let sign = 1 << (self.bits - 1);
        let infinity = if self.coding == Coding::Half { 0x7c00 } else { 0x7f80_0000 };
        [0, 1, sign - 1, sign, sign + 1, self.mask(), infinity, infinity | sign]
            .map(|code| code & self.mask())
    }

    /// The code, or in the place of an infinity or a NaN one without the top bit of its exponent.
    pub fn finite(self, code: u32) -> u32 {
        if self.value(code).is_finite() { code } else { code ^ 1 << (self.bits - 2) }
    }

    /// The nth value to write: first the edges, then values between two codes.
    pub fn probe(self, nth: usize, rng: &mut Rng) -> (Sort, u32) {
        use Sort::*;
        let (most, inf) = (self.most(), f64::INFINITY);
        let edges: &[(Sort, f64)] = match self.coding {
            Coding::Int | Coding::Uint => &[
                (Ordinary, 0.0),
                (Ordinary, most),
                (Ordinary, -most - 1.0),
                (Ordinary, -1.0),
                (Saturating, most + 1.0),
                (Saturating, -most - 2.0),
                (Saturating, inf),
                (Saturating, -inf),
            ],
            Coding::Half | Coding::Float => &[
                (Ordinary, 0.0),
                (Ordinary, 1.0),
                (Ordinary, 65504.0),
                (Ordinary, 1.9999),
                (Saturating, 1e9),
                (Saturating, -70000.0),
                (Special, -0.0),
                (Special, inf),
                (Special, -inf),
                (Special, f64::NAN),
                (Special, 3e-6),
                (Special, -1e-40),
            ],
            _ => &[
                (Ordinary, 0.0),
                (Ordinary, 1.0),
                (if self.is_signed() { Ordinary } else { Saturating }, -1.0),
                (Saturating, 1.5),
                (Saturating, -1.5),
                (Special, 1e12),
                (Special, inf),
                (Special, -inf),
            ],
        };
        let (sort, value) = edges.get(nth).copied().unwrap_or_else(|| {
            let sign = if nth.is_multiple_of(3) { -1.0 } else { 1.0 };
            let between = (f64::from(rng.u32()) % most + [0.125, 0.375, 0.625, 0.875][nth % 4]) / most;
            let value = match self.coding {
                Coding::Unorm => between,
                Coding::Snorm => sign * between,
                Coding::Srgb => from_srgb(between),
                Coding::Half | Coding::Float => sign * (1.0 + between) * (rng.below(28) as f64 - 14.0).exp2(),
                Coding::Int | Coding::Uint => self.number(rng.u32() & self.mask()),
            };
            (Ordinary, value)
        });
        match self.coding {
            Coding::Int => (sort, value as i32 as u32),
            Coding::Uint => (sort, value as u32),
            _ => (sort, (value as f32).to_bits()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRICT: Latitude = Latitude { ulps: 1.5, is_wide: false, is_fill: false };

    fn codes(coding: Coding, bits: u32, given: u32) -> Vec<u32> {
        let channel = Channel { coding, bits, shift: 0 };
        (0..=channel.mask()).filter(|&code| channel.may_write(given, code, STRICT)).collect()
    }

    #[test]
    fn a_write_may_give_only_the_codes_of_its_rule() {
        assert_eq!(codes(Coding::Unorm, 8, (100.9_f32 / 255.0).to_bits()), [101]);
        assert_eq!(codes(Coding::Unorm, 8, (100.45_f32 / 255.0).to_bits()), [100, 101]);
        assert_eq!(codes(Coding::Snorm, 8, (-2_f32).to_bits()), [0x80, 0x81]);
        assert_eq!(codes(Coding::Srgb, 8, 0.2_f32.to_bits()), [123, 124]);
        assert_eq!(codes(Coding::Int, 8, -200_i32 as u32), [0x80]);
        assert_eq!(codes(Coding::Half, 16, 1e9_f32.to_bits()), [0x7bff, 0x7c00]);
        assert_eq!(codes(Coding::Half, 16, 1.9999_f32.to_bits()), [0x3fff, 0x4000]);
    }

    #[test]
    fn only_infinities_and_nans_are_made_finite() {
        for (coding, bits) in [(Coding::Half, 16), (Coding::Float, 32)] {
            let channel = Channel { coding, bits, shift: 0 };
            assert!(channel.edge_codes().iter().all(|&code| channel.value(channel.finite(code)).is_finite()));
            assert_eq!(channel.finite(1), 1);
        }
    }

    #[test]
    fn a_read_may_be_off_by_an_ulp_but_not_at_the_ends() {
        let reads = |coding, code, got: f32, off| {
            Channel { coding, bits: 8, shift: 0 }.may_read(code, got.to_bits() + off, STRICT)
        };
        assert!(reads(Coding::Unorm, 51, 0.2, 1) && !reads(Coding::Unorm, 51, 0.2, 3));
        assert!(reads(Coding::Snorm, 0x80, -1.0, 0) && !reads(Coding::Unorm, 255, 1.0, 1));
        assert!(reads(Coding::Srgb, 124, 0.2, 0) && !reads(Coding::Srgb, 51, 0.2, 0));
    }
}
