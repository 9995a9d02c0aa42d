//! The statements of a generated kernel.

use super::collective::Collective;
use super::expr::{Expr, Ty, Var};
use super::geometry::Launch;
pub use super::variable::{Fill, LANES, Qualifier, Storage, Variable};

/// The flags of a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Local,
    Global,
    Both,
}

impl Fence {
    pub fn covers(self, storage: Storage) -> bool {
        match storage {
            Storage::Local { .. } => self != Fence::Global,
            Storage::Global { .. } => self != Fence::Local,
            _ => false,
        }
    }
}

/// An atomic update whose effect does not depend on the order of the work-items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// An addition by a compare-and-swap retry loop.
    AddByExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    /// `for (int i = 0; i < limit; i++)`
    Up,
    /// `for (int i = limit; i > 0; i >>= 1)`
    Halving,
    /// `int i = 0; do … while (++i < limit)`
    DoWhile,
    /// `for (int i = 1; i < limit; i *= 2)`
    Doubling,
    /// `for (int i = get_local_id(0); i < limit; i += get_local_size(0))`
    Strided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Break,
    Continue,
    Return,
}

pub type Block = Vec<Stmt>;

/// One label of a `switch`, and the statements up to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arm {
    /// `None` is `default`.
    pub label: Option<i128>,
    /// Unless it ends with an exit, items fall through to the next arm.
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stmt {
    /// Declares a private variable, with a value for each element. That of a pointer is the place that it points to.
    Let {
        var: Var,
        values: Vec<Expr>,
    },
    Assign {
        target: Expr,
        value: Expr,
    },
    Atomic {
        op: Atomic,
        target: Expr,
        value: Expr,
    },
    /// The same update, which each sub-group first reduces to one. All items of the group give it one target, so
    /// the sub-groups' sizes and members make no difference.
    PooledAtomic {
        op: Atomic,
        target: Expr,
        value: Expr,
    },
    /// Makes a pointer point to another place.
    Aim {
        pointer: Expr,
        place: Expr,
    },
    /// Replaces a private element by the function's result for it.
    Collective {
        function: Collective,
        target: Expr,
    },
    Barrier(Fence),
    Switch {
        selector: Expr,
        arms: Vec<Arm>,
    },
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Loop {
        form: LoopForm,
        counter: Var,
        limit: Expr,
        body: Block,
    },
    /// A call to a function with this body, which takes the variables that it uses as parameters.
    Call(Block),
    Exit(Exit),
}

impl Stmt {
    pub fn when(condition: Expr, then: Block) -> Stmt {
        Stmt::If { condition, then, otherwise: Vec::new() }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Stmt::Let { values, .. } => values.iter().collect(),
            Stmt::Assign { target, value }
            | Stmt::Atomic { target, value, .. }
            | Stmt::PooledAtomic { target, value, .. } => vec![target, value],
            Stmt::Aim { pointer, place } => vec![pointer, place],
            Stmt::If { condition: expr, .. }
            | Stmt::Loop { limit: expr, .. }
            | Stmt::Switch { selector: expr, .. }
            | Stmt::Collective { target: expr, .. } => vec![expr],
            Stmt::Barrier(_) | Stmt::Call(_) | Stmt::Exit(_) => Vec::new(),
        }
    }

    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Stmt::Let { values, .. } => values.iter_mut().collect(),
            Stmt::Assign { target, value }
            | Stmt::Atomic { target, value, .. }
            | Stmt::PooledAtomic { target, value, .. } => vec![target, value],
            Stmt::Aim { pointer, place } => vec![pointer, place],
            Stmt::If { condition: expr, .. }
            | Stmt::Loop { limit: expr, .. }
            | Stmt::Switch { selector: expr, .. }
            | Stmt::Collective { target: expr, .. } => vec![expr],
            Stmt::Barrier(_) | Stmt::Call(_) | Stmt::Exit(_) => Vec::new(),
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Stmt::If { then, otherwise, .. } => vec![then, otherwise],
            Stmt::Switch { arms, .. } => arms.iter().map(|arm| &arm.body).collect(),
            Stmt::Loop { body, .. } | Stmt::Call(body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Stmt::Switch { arms, .. } => arms.iter_mut().map(|arm| &mut arm.body).collect(),
            Stmt::If { then, otherwise, .. } => vec![then, otherwise],
            Stmt::Loop { body, .. } | Stmt::Call(body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn declares(&self) -> Option<Var> {
        if let Stmt::Let { var, .. } | Stmt::Loop { counter: var, .. } = self { Some(*var) } else { None }
    }

    pub fn writes(&self) -> Option<Var> {
        match self {
            Stmt::Assign { target, .. }
            | Stmt::Atomic { target, .. }
            | Stmt::PooledAtomic { target, .. }
            | Stmt::Collective { target, .. }
            | Stmt::Aim { pointer: target, .. } => target.var(),
            _ => None,
        }
    }
}

/// Every statement in a block, in source order.
pub fn statements(block: &[Stmt]) -> Vec<&Stmt> {
    let mut all = Vec::new();
    for stmt in block {
        all.push(stmt);
        all.extend(stmt.blocks().into_iter().flat_map(|inner| statements(inner)));
    }
    all
}

/// Every expression node in a block, in source order.
pub fn nodes(block: &[Stmt]) -> Vec<&Expr> {
    statements(block).into_iter().flat_map(Stmt::exprs).flat_map(Expr::nodes).collect()
}

/// The variables that a block uses and does not declare, in ascending order.
pub fn free_variables(block: &[Stmt]) -> Vec<Var> {
    let declared: Vec<Var> = statements(block).into_iter().filter_map(Stmt::declares).collect();
    let mut free: Vec<Var> = nodes(block).into_iter().filter_map(Expr::var).collect();
    free.retain(|var| !declared.contains(var));
    free.sort_unstable();
    free.dedup();
    free
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub launch: Launch,
    /// Those that the body does not use are left out of the kernel.
    pub variables: Vec<Variable>,
    pub body: Block,
}

impl Program {
    /// The kernel's parameters, in order.
    pub fn parameters(&self) -> Vec<Var> {
        let mut free = free_variables(&self.body);
        free.retain(|&var| !matches!(self.variables[var].storage, Storage::Local { argument: false, .. }));
        free
    }

    pub fn uses(&self, ty: Ty) -> bool {
        nodes(&self.body).iter().any(|node| node.ty == ty)
    }
}
