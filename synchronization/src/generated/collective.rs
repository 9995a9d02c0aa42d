//! The work-group and sub-group functions of generated kernels, and what they give.

use super::arithmetic::apply;
use super::expr::{Op, Ty};
use super::illegal::{Illegal, require};

/// The operator of a fold is `Add`, `Min` or `Max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Reduce(Op),
    Inclusive(Op),
    Exclusive(Op),
    /// From the item with this linear index.
    Broadcast(usize),
    All,
    Any,
    SubGroup(Identity),
}

/// Sub-group functions in a formula that gives each item its own `x` back, however the driver forms sub-groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    /// The inclusive sum, less the exclusive sum.
    Scans,
    /// `x`, plus the first item's `x` by a broadcast, less the same by a reduction.
    Leader,
    /// `x`, kept between the least of all and the greatest so far.
    Bounds,
    /// `x`, plus 1 if "all are odd" or "any is odd" contradicts what the item knows of itself.
    Votes,
    /// `x`, after `sub_group_barrier`. No access relies on that barrier.
    Barrier,
}

impl Collective {
    pub fn takes(self, ty: Ty) -> bool {
        match self {
            Self::All | Self::Any => ty == Ty::Int,
            // A real number starts these from an infinity.
            Self::Exclusive(Op::Min | Op::Max) => !ty.is_narrow() && !ty.is_float(),
            // Their sums depend on the sub-groups, so they must be able to wrap.
            Self::SubGroup(Identity::Scans | Identity::Leader | Identity::Votes) => {
                matches!(ty, Ty::Uint | Ty::Ulong)
            }
            _ => !ty.is_narrow(),
        }
    }

    /// Each item's result, from the values of a whole group in the order of its linear ids.
    pub fn results(self, ty: Ty, values: &[i128]) -> Result<Vec<i128>, Illegal> {
        let fold = |op: Op, values: &[i128]| {
            // The order of a sum is the driver's, and must not matter.
            let greatest: i128 = values.iter().map(|value| value.abs()).sum();
            require(op != Op::Add || ty.is_unsigned() || greatest <= ty.exact_max(), Illegal::Arithmetic)?;
            let start = match op {
                Op::Min => ty.exact_max(),
                Op::Max => *ty.exact_range().start(),
                _ => 0,
            };
            values.iter().try_fold(start, |so_far, &value| apply(op, ty, &[so_far, value]))
        };
        let result = |item: usize| match self {
            Self::Reduce(op) => fold(op, values),
            Self::Inclusive(op) => fold(op, &values[..=item]),
            Self::Exclusive(op) => fold(op, &values[..item]),
            Self::Broadcast(from) => values.get(from).copied().ok_or(Illegal::OutOfBounds),
            Self::All => Ok(values.iter().all(|&value| value != 0).into()),
            Self::Any => Ok(values.iter().any(|&value| value != 0).into()),
            Self::SubGroup(_) => Ok(values[item]),
        };
        (0..values.len()).map(result).collect()
    }
}
