//! Operands, and the results that are allowed.

use harness::{prelude::*, types::compare::Wrong};
use std::fmt;

/// The elements of an operand, as bits.
#[derive(Clone)]
pub struct Lanes {
    pub ty: ScalarTy,
    pub bits: Vec<u64>,
}

impl Lanes {
    pub fn new(ty: VectorTy, lane: impl FnMut(usize) -> u64) -> Self {
        Self::array(ty.element(), ty.width(), lane)
    }

    pub fn array(ty: ScalarTy, len: usize, element: impl FnMut(usize) -> u64) -> Self {
        Self { ty, bits: (0..len).map(element).map(|bits| bits & ty.mask()).collect() }
    }

    pub fn uint(value: usize) -> Self {
        Self::array(ScalarTy::Uint, 1, |_| value as u64)
    }

    /// Writes them at the start of `slot`, and gives their size.
    pub fn put(&self, slot: &mut [u8]) -> usize {
        let bytes = self.ty.pack(&self.bits);
        slot[..bytes.len()].copy_from_slice(&bytes);
        bytes.len()
    }

    /// A scalar stands for all lanes.
    fn lane(&self, lane: usize) -> u64 {
        self.bits[lane % self.bits.len()]
    }

    /// An integer's value, or the bits of a floating-point number.
    pub fn whole(&self, lane: usize) -> i128 {
        if self.ty.is_float() { self.lane(lane).into() } else { self.ty.wrap(self.lane(lane).into()) }
    }

    pub fn real(&self, lane: usize) -> f64 {
        if self.ty.is_float() { self.ty.real(self.lane(lane)) } else { self.whole(lane) as f64 }
    }

    pub fn exactly(&self) -> Vec<Allowed> {
        self.bits.iter().copied().map(Allowed::Bits).collect()
    }
}

impl fmt::Display for Lanes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", Vec::from_iter(self.bits.iter().map(|&bits| show(self.ty, bits))).join(", "))
    }
}

fn show(ty: ScalarTy, bits: u64) -> String {
    ty.show(&ty.pack(&[bits]))
}

/// An integer of any magnitude or at an end of its range, or a real of a magnitude from 2 to 32.
pub fn any(rng: &mut Rng, ty: ScalarTy) -> u64 {
    let bits = rng.u64() & ty.mask();
    if ty.is_float() {
        return ty.nearest(2.0) | bits & (ty.sign() | ((4 << ty.fraction_bits()) - 1));
    }
    let small = bits >> rng.below(ty.bits() as usize);
    let edge = rng.pick(&[0, ty.mask(), ty.sign(), ty.sign() - 1]);
    rng.pick(&[bits, bits, small, small, !small, edge]) & ty.mask()
}

/// What a device promises of a floating-point type.
#[derive(Clone, Copy)]
pub struct Promises {
    pub infinities_and_nans: bool,
    /// Otherwise its default rounding may be toward zero.
    pub rounds_to_nearest: bool,
}

impl Promises {
    pub fn of(t: &Ctx, ty: ScalarTy) -> Self {
        let query = match ty {
            ScalarTy::Half => CL_DEVICE_HALF_FP_CONFIG,
            ScalarTy::Double => CL_DEVICE_DOUBLE_FP_CONFIG,
            _ => CL_DEVICE_SINGLE_FP_CONFIG,
        };
        // The answer is another test's subject. Without one, nothing is promised.
        let config = t.device().info::<u64>(query).unwrap_or(0);
        Self {
            infinities_and_nans: config & CL_FP_INF_NAN != 0,
            rounds_to_nearest: config & CL_FP_ROUND_TO_NEAREST != 0,
        }
    }
}

/// What one element of a result may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Allowed {
    Bits(u64),
    Either(u64, u64),
    /// A value and its error, which is relative above 1 and absolute below.
    Near(f64, f64),
    Nan,
    Anything,
}

/// Compares the first elements of `got` with what is `allowed`.
pub fn as_allowed(what: &str, ty: ScalarTy, allowed: &[Allowed], got: &[u8]) -> Result<(), Wrong> {
    let got = ty.unpack(&got[..allowed.len() * ty.size()]);
    compare::each(what, got.len(), |lane| {
        let got = got[lane];
        let is = |bits: u64| bits & ty.mask() == got;
        let expected = match allowed[lane] {
            Allowed::Bits(bits) => (!is(bits)).then(|| show(ty, bits)),
            Allowed::Either(a, b) => {
                (!is(a) && !is(b)).then(|| format!("{} or {}", show(ty, a), show(ty, b)))
            }
            Allowed::Near(value, error) => {
                let is_near = (ty.real(got) - value).abs() <= error * value.abs().max(1.0);
                (!is_near).then(|| format!("about {value:.5}"))
            }
            Allowed::Nan => (!ty.is_nan(got)).then(|| "a NaN".into()),
            Allowed::Anything => None,
        };
        expected.map(|expected| (expected, show(ty, got)))
    })
}

#[cfg(test)]
mod tests {
    use super::{Allowed::*, *};

    #[test]
    fn each_kind_of_expectation_refuses_a_wrong_value() {
        let fits =
            |allowed, got: f32| as_allowed("result", ScalarTy::Float, &[allowed], &got.to_ne_bytes()).is_ok();
        let [one, two] = [1.0, 2.0].map(|real| ScalarTy::Float.nearest(real));
        for allowed in [Bits(two), Either(one, two), Near(2.1, 0.1)] {
            assert!(fits(allowed, 2.0) && !fits(allowed, 3.0) && !fits(allowed, f32::NAN), "{allowed:?}");
        }
        assert!(fits(Nan, f32::NAN) && !fits(Nan, f32::INFINITY));
    }
}
