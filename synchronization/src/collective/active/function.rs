//! The sub-group functions that only some items need call: their names, their types and how each is called.

use harness::{base::Label, prelude::*};
use std::borrow::Cow;

axis! {
    /// Gives an item the value of another.
    pub enum Move {
        Shuffle = "shuffle", Xor = "shuffle_xor", Up = "shuffle_up", Down = "shuffle_down",
        Rotate = "rotate", ClusteredRotate = "clustered_rotate",
        Broadcast = "non_uniform_broadcast", First = "broadcast_first",
    }
}
axis! {
    pub enum Bits {
        Ballot = "ballot", Inverse = "inverse_ballot", Extract = "ballot_bit_extract", Count = "ballot_bit_count",
        Inclusive = "ballot_inclusive_scan", Exclusive = "ballot_exclusive_scan",
        Lowest = "ballot_find_lsb", Highest = "ballot_find_msb",
        Eq = "eq_mask", Ge = "ge_mask", Gt = "gt_mask", Le = "le_mask", Lt = "lt_mask",
    }
}
axis! {
    pub enum Vote { Elect = "elect", All = "non_uniform_all", Any = "non_uniform_any", Equal = "non_uniform_all_equal" }
}
axis! {
    pub enum Fold {
        Reduce = "non_uniform_reduce", Inclusive = "non_uniform_scan_inclusive",
        Exclusive = "non_uniform_scan_exclusive", Clustered = "clustered_reduce",
    }
}
axis! {
    pub enum Op {
        Add = "add", Mul = "mul", Min = "min", Max = "max", And = "and", Or = "or", Xor = "xor",
        LogicalAnd = "logical_and", LogicalOr = "logical_or", LogicalXor = "logical_xor",
    }
}

impl Op {
    pub fn is_logical(self) -> bool {
        self >= Self::LogicalAnd
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Move(Move),
    Bits(Bits),
    Vote(Vote),
    Fold(Fold, Op),
}

/// The name after `sub_group_`.
impl Label for Function {
    fn label(&self) -> Cow<'static, str> {
        match self {
            Self::Move(how) => how.label(),
            Self::Bits(bits) => bits.label(),
            Self::Vote(vote) => vote.label(),
            Self::Fold(fold, op) => format!("{fold}_{op}").into(),
        }
    }
}

impl Function {
    pub fn all() -> impl Iterator<Item = Self> {
        let folds = Fold::ALL.iter().flat_map(|&fold| Op::ALL.iter().map(move |&op| Self::Fold(fold, op)));
        let moves = Move::ALL.iter().copied().map(Self::Move);
        moves
            .chain(Bits::ALL.iter().copied().map(Self::Bits))
            .chain(Vote::ALL.iter().copied().map(Self::Vote))
            .chain(folds)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Move(Move::Shuffle | Move::Xor) => "cl_khr_subgroup_shuffle",
            Self::Move(Move::Up | Move::Down) => "cl_khr_subgroup_shuffle_relative",
            Self::Move(Move::Rotate | Move::ClusteredRotate) => "cl_khr_subgroup_rotate",
            Self::Move(Move::Broadcast | Move::First) | Self::Bits(_) => "cl_khr_subgroup_ballot",
            Self::Vote(_) => "cl_khr_subgroup_non_uniform_vote",
            Self::Fold(Fold::Clustered, _) => "cl_khr_subgroup_clustered_reduce",
            Self::Fold(..) => "cl_khr_subgroup_non_uniform_arithmetic",
        }
    }

    pub fn takes(self, ty: ScalarTy) -> bool {
        match self {
            Self::Bits(_) => ty == ScalarTy::Uint,
            Self::Vote(Vote::Elect | Vote::All | Vote::Any) => ty == ScalarTy::Int,
            Self::Fold(_, op) if op.is_logical() => ty == ScalarTy::Int,
            Self::Fold(_, Op::And | Op::Or | Op::Xor) => !ty.is_float(),
            _ => true,
        }
    }

    /// The `CALL` of `call.cl`, on the value `x` and the number `a`. Of a bitfield it gives word `a`.
    pub fn call(self) -> String {
        let name = format!("sub_group_{}", self.label());
        let call = match self {
            Self::Move(Move::ClusteredRotate) => format!("CLUSTERED({name}, AND_DELTA(x))"),
            Self::Fold(Fold::Clustered, _) => format!("CLUSTERED({name}, x)"),
            Self::Move(Move::First) | Self::Vote(Vote::All | Vote::Any | Vote::Equal) | Self::Fold(..) => {
                format!("{name}(x)")
            }
            Self::Move(Move::Rotate) => format!("{name}(AND_DELTA(x))"),
            Self::Move(_) => format!("{name}(x, a)"),
            Self::Vote(Vote::Elect) => format!("{name}()"),
            Self::Bits(Bits::Ballot) => format!("SYM(word)({name}(x), a)"),
            Self::Bits(Bits::Extract) => format!("{name}(BITS, a)"),
            Self::Bits(mask) if mask >= Bits::Eq => format!("SYM(word)(get_{name}(), a)"),
            Self::Bits(_) => format!("{name}(BITS)"),
        };
        let gives_truth = match self {
            Self::Fold(_, op) => op.is_logical(),
            _ => matches!(self, Self::Vote(_) | Self::Bits(Bits::Inverse | Bits::Extract)),
        };
        if gives_truth { format!("({call} != 0)") } else { call }
    }
}
