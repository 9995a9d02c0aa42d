//! Types and expressions of generated kernels.

/// A program uses only the values of a type's `exact_range`, so that neither rounding nor contraction can change a
/// result. It stores and converts the narrow types, and never operates on them.
pub type Ty = harness::types::ScalarTy;

/// The types that programs use.
pub const TYPES: [Ty; 7] = [Ty::Uchar, Ty::Short, Ty::Int, Ty::Uint, Ty::Ulong, Ty::Float, Ty::Double];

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
