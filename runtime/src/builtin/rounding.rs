//! The rounding suffixes of conversions and of stores of halves.

use super::value::{Allowed, Lanes};
use harness::prelude::*;

axis! { pub enum Rounding { Default = "default", Even = "rte", Zero = "rtz", Up = "rtp", Down = "rtn" } }

impl Rounding {
    pub fn suffix(self) -> String {
        if self == Self::Default { String::new() } else { format!("_{self}") }
    }

    /// To a whole number.
    pub fn whole(self, real: f64) -> f64 {
        match self {
            Self::Even => real.round_ties_even(),
            Self::Default | Self::Zero => real.trunc(),
            Self::Up => real.ceil(),
            Self::Down => real.floor(),
        }
    }

    /// To the significant bits of `to`.
    fn significant(self, number: i128, to: ScalarTy) -> f64 {
        let length = i128::BITS - number.unsigned_abs().leading_zeros();
        let step = 1 << length.saturating_sub(to.fraction_bits() + 1);
        let (below, rest) = (number.div_euclid(step), number.rem_euclid(step));
        let goes_up = match self {
            Self::Default | Self::Even => 2 * rest + (below & 1) > step,
            Self::Zero => number < 0,
            Self::Up => true,
            Self::Down => false,
        };
        ((below + i128::from(goes_up && rest != 0)) * step) as f64
    }

    /// A lane in the floating-point type `to`, whose range holds it. A real must have a magnitude from 1 to 2^60.
    pub fn real(self, from: &Lanes, lane: usize, to: ScalarTy, rounds_to_nearest: bool) -> Allowed {
        let scale = if from.ty.is_float() { 2_f64.powi(52) } else { 1.0 };
        let number = if from.ty.is_float() { (from.real(lane) * scale) as i128 } else { from.whole(lane) };
        let bits = |rounding: Self| to.nearest(rounding.significant(number, to) / scale);
        match self {
            Self::Default if !rounds_to_nearest => Allowed::Either(bits(Self::Even), bits(Self::Zero)),
            _ => Allowed::Bits(bits(self)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Rounding::*, *};

    #[test]
    fn each_suffix_picks_its_neighbour() {
        let halves = |number| [Even, Zero, Up, Down].map(|it| it.significant(number, ScalarTy::Half));
        assert_eq!(halves(2049), [2048.0, 2048.0, 2050.0, 2048.0]);
        assert_eq!(halves(-2051), [-2052.0, -2050.0, -2050.0, -2052.0]);
        assert_eq!(halves(-7), [-7.0; 4]);
    }
}
