//! Operands that tell a wrong function apart, and for which the right one is exact.

use super::function::{Bits, Fold, Function, Move, Op, Vote};
use crate::{
    barrier::numbers::draw,
    collective::model::{self, Function as Uniform},
};
use harness::prelude::*;

impl Function {
    /// What real values and results are multiplied by: a quarter does not survive a trip through an integer.
    pub fn scale(self) -> f64 {
        if matches!(self, Self::Vote(_) | Self::Fold(_, Op::Mul)) { 1.0 } else { 0.25 }
    }

    /// Each item's `x`, in one of the [`model::PATTERNS`].
    pub fn values(self, rng: &mut Rng, ty: ScalarTy, len: usize, pattern: usize) -> Vec<i128> {
        let like = match self {
            Self::Fold(_, Op::Mul) => return factors(rng, ty, len),
            Self::Fold(_, op @ (Op::And | Op::Or)) => {
                let flipped = -i128::from(op == Op::And);
                return (0..len).map(|_| (1 << rng.below(ty.bits() as usize)) ^ flipped).collect();
            }
            Self::Vote(Vote::Equal) => return nearly_equal(rng, ty, len, pattern),
            Self::Bits(Bits::Inverse) => return vec![rng.u32().into(); len],
            Self::Bits(Bits::Ballot) => {
                return (0..len).map(|_| rng.pick(&[0, 0, 0, 1, 2, 1 << 31])).collect();
            }
            Self::Fold(_, Op::Add) => Uniform::Reduce(model::Op::Add),
            Self::Fold(_, Op::Min) => Uniform::Reduce(model::Op::Min),
            Self::Fold(_, Op::Max) => Uniform::Reduce(model::Op::Max),
            Self::Fold(_, Op::LogicalAnd) | Self::Vote(Vote::All) => Uniform::All,
            Self::Fold(_, Op::LogicalOr | Op::LogicalXor) | Self::Vote(_) => Uniform::Any,
            Self::Fold(_, Op::Xor) | Self::Move(_) | Self::Bits(_) => Uniform::Broadcast(1),
        };
        like.inputs(rng, ty, len, pattern)
    }

    /// Each item's `a`. No index points outside the sub-group.
    pub fn numbers(self, rng: &mut Rng, len: usize, width: usize) -> Vec<usize> {
        let (source, delta) = (rng.below(len), rng.below(2 * width));
        let number = |me: usize| match self {
            Self::Move(Move::Broadcast) => source,
            Self::Move(Move::Rotate | Move::ClusteredRotate) => delta,
            Self::Move(Move::Xor) => me ^ rng.below(len),
            Self::Move(Move::Up) => rng.below(me + 1),
            Self::Move(Move::Down) => rng.below(len - me),
            Self::Move(_) | Self::Bits(Bits::Extract) => rng.below(len),
            // A word of a bitfield: mostly one that stands for items.
            _ if rng.chance(0.75) => rng.below(width.div_ceil(32).min(4)),
            _ => rng.below(4),
        };
        (0..len).map(number).collect()
    }

    pub fn is_clustered(self) -> bool {
        matches!(self, Self::Move(Move::ClusteredRotate) | Self::Fold(Fold::Clustered, _))
    }
}

/// Ones, of either sign where the type has one, and so few others that any product fits a `char`.
fn factors(rng: &mut Rng, ty: ScalarTy, len: usize) -> Vec<i128> {
    let signs = [1, if ty.is_unsigned() { 1 } else { -1 }];
    let mut values = Vec::from_iter((0..len).map(|_| rng.pick(&signs)));
    [2, 2, 5, 3].into_iter().for_each(|factor| values[rng.below(len)] *= factor);
    values
}

/// One value for all, but that in half of the patterns one item's differs in one bit.
fn nearly_equal(rng: &mut Rng, ty: ScalarTy, len: usize, pattern: usize) -> Vec<i128> {
    let high = ty.exact_max();
    let mut values = vec![draw(rng, 0, high - 1); len];
    if let Some(&item) = [0, len - 1, rng.below(len)].get(pattern) {
        values[item] ^= 1 << rng.below((high + 1).ilog2() as usize);
    }
    values
}
