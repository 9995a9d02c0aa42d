//! Types and expressions of generated kernels.

use std::ops::RangeInclusive;

/// A scalar type of OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    UChar,
    Short,
    Int,
    UInt,
    ULong,
    Float,
    Double,
}

impl Ty {
    pub const ALL: [Ty; 7] = [Ty::UChar, Ty::Short, Ty::Int, Ty::UInt, Ty::ULong, Ty::Float, Ty::Double];

    pub fn name(self) -> &'static str {
        match self {
            Ty::UChar => "uchar",
            Ty::Short => "short",
            Ty::Int => "int",
            Ty::UInt => "uint",
            Ty::ULong => "ulong",
            Ty::Float => "float",
            Ty::Double => "double",
        }
    }

    /// The values that a program may use. Floating-point values are whole numbers that the type holds
    /// exactly, so that neither rounding nor contraction can change a result.
    pub fn range(self) -> RangeInclusive<i128> {
        match self {
            Ty::UChar => 0..=u8::MAX.into(),
            Ty::Short => i16::MIN.into()..=i16::MAX.into(),
            Ty::Int => i32::MIN.into()..=i32::MAX.into(),
            Ty::UInt => 0..=u32::MAX.into(),
            Ty::ULong => 0..=u64::MAX.into(),
            Ty::Float => -(1 << 24)..=1 << 24,
            Ty::Double => -(1 << 53)..=1 << 53,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Ty::UChar => 1,
            Ty::Short => 2,
            Ty::Int | Ty::UInt | Ty::Float => 4,
            Ty::ULong | Ty::Double => 8,
        }
    }

    pub fn max(self) -> i128 {
        *self.range().end()
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Ty::UChar | Ty::UInt | Ty::ULong)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Ty::Float | Ty::Double)
    }

    /// Whether C promotes the type to `int`. Such values are stored and converted, never operated on.
    pub fn is_narrow(self) -> bool {
        matches!(self, Ty::UChar | Ty::Short)
    }
}

/// An index into `Program::variables`.
pub type Var = usize;

/// A work-item function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    LocalId,
    GlobalId,
    GroupId,
    LocalSize,
    GlobalSize,
    NumGroups,
    GlobalOffset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Const(i128),
    /// A variable, or with one operand an element of it.
    Read(Var),
    /// A work-item function and its dimension.
    Item(Query, usize),
    Cast,
    Neg,
    Add,
    Sub,
    Mul,
    Rem,
    And,
    Or,
    Xor,
    Shr,
    Min,
    Max,
    Fma,
    Lt,
    Ge,
    Eq,
    Ne,
    AndThen,
    OrElse,
    Select,
}

impl Op {
    pub fn is_comparison(self) -> bool {
        matches!(self, Op::Lt | Op::Ge | Op::Eq | Op::Ne)
    }
}

/// An expression. None has a side effect, and every conversion is an explicit `Op::Cast`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub ty: Ty,
    pub op: Op,
    pub args: Vec<Expr>,
}

impl Expr {
    pub fn new(ty: Ty, op: Op, args: impl IntoIterator<Item = Expr>) -> Expr {
        Expr { ty, op, args: args.into_iter().collect() }
    }

    pub fn constant(ty: Ty, value: i128) -> Expr {
        Expr::new(ty, Op::Const(value), [])
    }

    pub fn item(ty: Ty, query: Query, dim: usize) -> Expr {
        Expr::new(ty, Op::Item(query, dim), [])
    }

    pub fn cast(self, ty: Ty) -> Expr {
        if self.ty == ty { self } else { Expr::new(ty, Op::Cast, [self]) }
    }

    /// `self OP right`.
    pub fn with(self, op: Op, right: Expr) -> Expr {
        Expr::new(if op.is_comparison() { Ty::Int } else { self.ty }, op, [self, right])
    }

    /// `self OP value`.
    pub fn with_constant(self, op: Op, value: i128) -> Expr {
        let right = Expr::constant(self.ty, value);
        self.with(op, right)
    }

    /// The variable that this node reads.
    pub fn var(&self) -> Option<Var> {
        if let Op::Read(var) = self.op { Some(var) } else { None }
    }

    /// This node and all below it, parents first.
    pub fn nodes(&self) -> Vec<&Expr> {
        std::iter::once(self).chain(self.args.iter().flat_map(Expr::nodes)).collect()
    }

    /// Visits the nodes in the order of `nodes`.
    pub fn edit(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        visit(self);
        self.args.iter_mut().for_each(|arg| arg.edit(visit));
    }
}
