//! What each function returns to each item.

use super::function::{Bits, Fold, Function, Move, Op, Vote};
use crate::collective::model;
use harness::prelude::*;
use std::ops::Range as Span;

/// One call in one sub-group. The lists go by sub-group local id.
pub struct Call {
    pub ty: ScalarTy,
    /// `get_max_sub_group_size()`.
    pub width: usize,
    pub cluster: usize,
    pub active: Vec<bool>,
    pub values: Vec<i128>,
    pub numbers: Vec<usize>,
}

impl Call {
    /// `None` where item `me` makes no call, or its result is undefined.
    pub fn result(&self, function: Function, me: usize) -> Option<i128> {
        let (everyone, start) = (0..self.active.len(), me - me % self.cluster);
        let (a, first) = (self.numbers[me], self.active.iter().position(|&active| active)?);
        let result = match function {
            Function::Move(how) => {
                let source = match how {
                    Move::Shuffle | Move::Broadcast => a,
                    Move::Xor => me ^ a,
                    Move::Up => me - a,
                    Move::Down => me + a,
                    Move::Rotate => (me + a) % self.width,
                    Move::ClusteredRotate => start + (me + a) % self.cluster,
                    Move::First => first,
                };
                self.among(source..source + 1).next()?
            }
            Function::Bits(bits) => self.bits(bits, me)?,
            Function::Vote(Vote::Elect) => (me == first).into(),
            Function::Vote(Vote::All) => self.fold(Op::LogicalAnd, everyone),
            Function::Vote(Vote::Any) => self.fold(Op::LogicalOr, everyone),
            Function::Vote(Vote::Equal) => self.among(everyone).all(|x| x == self.values[first]).into(),
            Function::Fold(Fold::Reduce, op) => self.fold(op, everyone),
            Function::Fold(Fold::Inclusive, op) => self.fold(op, 0..me + 1),
            Function::Fold(Fold::Exclusive, op) => self.fold(op, 0..me),
            Function::Fold(Fold::Clustered, op) => self.fold(op, start..start + self.cluster),
        };
        self.active[me].then_some(result)
    }

    /// The values of the active items among `ids`.
    fn among(&self, ids: Span<usize>) -> impl Iterator<Item = i128> {
        ids.filter(|&id| self.active.get(id) == Some(&true)).map(|id| self.values[id])
    }

    fn fold(&self, op: Op, ids: Span<usize>) -> i128 {
        let values = self.among(ids).map(|x| if op.is_logical() { (x != 0).into() } else { x });
        match op {
            Op::Add => values.sum(),
            Op::Mul => values.product(),
            Op::Min => values.fold(model::Op::Min.identity(self.ty), i128::min),
            Op::Max => values.fold(model::Op::Max.identity(self.ty), i128::max),
            Op::And => values.fold(-1, |all, x| all & x),
            Op::LogicalAnd => values.fold(1, |all, x| all & x),
            Op::Or | Op::LogicalOr => values.fold(0, |all, x| all | x),
            Op::Xor | Op::LogicalXor => values.fold(0, |all, x| all ^ x),
        }
    }

    fn bits(&self, function: Bits, me: usize) -> Option<i128> {
        let (x, a, len) = (self.values[me] as u32, self.numbers[me], self.active.len());
        let given = [x, !x, x.wrapping_mul(5), x.wrapping_mul(7)];
        let set = |ids: Span<usize>| ids.filter(move |id| given[id / 32] >> (id % 32) & 1 == 1);
        let word = |ids: &mut dyn Iterator<Item = usize>| {
            ids.filter(|id| id / 32 == a).map(|id| 1 << (id % 32)).sum()
        };
        let result: usize = match function {
            Bits::Ballot => word(&mut (0..len).filter(|&id| self.active[id] && self.values[id] != 0)),
            Bits::Inverse => set(me..me + 1).count(),
            Bits::Extract => set(a..a + 1).count(),
            Bits::Count => set(0..self.width).count(),
            Bits::Inclusive => set(0..me + 1).count(),
            Bits::Exclusive => set(0..me).count(),
            Bits::Lowest => set(0..len).next()?,
            Bits::Highest => set(0..len).next().and(set(0..self.width).next_back())?,
            Bits::Eq => word(&mut (me..=me)),
            Bits::Ge => word(&mut (me..self.width)),
            Bits::Gt => word(&mut (me + 1..self.width)),
            Bits::Le => word(&mut (0..=me)),
            Bits::Lt => word(&mut (0..me)),
        };
        Some(result as i128)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The results of items 1, 2 and 4 of five; items 0 and 3 sit out.
    fn results(function: Function, a: usize) -> [Option<i128>; 3] {
        let (active, values) = (vec![false, true, true, false, true], vec![9, 6, 0, 9, 0x43]);
        let call = Call { ty: ScalarTy::Uchar, width: 8, cluster: 2, active, values, numbers: vec![a; 5] };
        assert_eq!(call.result(function, 3), None);
        [1, 2, 4].map(|me| call.result(function, me))
    }

    #[test]
    fn items_that_sit_out_count_for_nothing() {
        for (function, expected) in [
            (Function::Fold(Fold::Reduce, Op::Add), [73; 3]),
            (Function::Fold(Fold::Exclusive, Op::Min), [255, 6, 0]),
            (Function::Fold(Fold::Inclusive, Op::LogicalXor), [1, 1, 0]),
            (Function::Fold(Fold::Clustered, Op::Or), [6, 0, 0x43]),
            (Function::Vote(Vote::Elect), [1, 0, 0]),
            (Function::Move(Move::First), [6; 3]),
            (Function::Bits(Bits::Ballot), [0b1_0010; 3]),
            (Function::Bits(Bits::Gt), [0xfc, 0xf8, 0xe0]),
        ] {
            assert_eq!(results(function, 0), expected.map(Some), "{function:?}");
        }
    }

    #[test]
    fn what_the_specification_leaves_undefined_has_no_result() {
        assert_eq!(results(Function::Move(Move::Down), 1), [Some(0), None, None]);
        assert_eq!(results(Function::Move(Move::Rotate), 5), [None, None, Some(6)]);
        assert_eq!(results(Function::Bits(Bits::Highest), 0), [Some(2), None, Some(6)]);
    }
}
