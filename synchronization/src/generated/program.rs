//! The statements and variables of a generated kernel.

use super::expr::{Expr, Ty, Var};
use super::geometry::Launch;

/// The number of elements in a private array or vector.
pub const LANES: usize = 4;

/// What an output holds before the launch.
const POISON: i128 = 0x5a5a_5a5a;

/// What a global buffer holds before the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Poison,
    /// Small numbers that start at the given one and differ between neighbours.
    Ramp(usize),
}

impl Fill {
    pub const STEP: usize = 7;
    pub const MODULUS: usize = 61;

    pub fn at(self, index: usize) -> i128 {
        match self {
            Fill::Poison => POISON,
            Fill::Ramp(first) => ((first + Fill::STEP * index) % Fill::MODULUS) as i128,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    None,
    Volatile,
    Restrict,
    Const,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Scalar,
    Vector,
    PrivateArray,
    /// A kernel argument passed by value.
    Argument(i128),
    /// Declared in the kernel, or passed to it as an argument.
    Local {
        len: usize,
        argument: bool,
    },
    Global {
        len: usize,
        fill: Fill,
    },
}

impl Storage {
    /// Whether a statement declares the variable, and each work-item has its own.
    pub fn is_private(self) -> bool {
        matches!(self, Storage::Scalar | Storage::Vector | Storage::PrivateArray)
    }

    pub fn is_indexed(self) -> bool {
        !matches!(self, Storage::Scalar | Storage::Argument(_))
    }

    pub fn len(self) -> usize {
        match self {
            Storage::Scalar | Storage::Argument(_) => 1,
            Storage::Vector | Storage::PrivateArray => LANES,
            Storage::Local { len, .. } | Storage::Global { len, .. } => len,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The printer numbers the variables that share a stem.
    pub stem: &'static str,
    pub ty: Ty,
    pub storage: Storage,
    pub qualifier: Qualifier,
}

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Break,
    Continue,
    Return,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stmt {
    /// Declares a private variable, with a value for each element.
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
    Barrier(Fence),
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
            Stmt::Assign { target, value } | Stmt::Atomic { target, value, .. } => vec![target, value],
            Stmt::If { condition: expr, .. } | Stmt::Loop { limit: expr, .. } => vec![expr],
            Stmt::Barrier(_) | Stmt::Call(_) | Stmt::Exit(_) => Vec::new(),
        }
    }

    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Stmt::Let { values, .. } => values.iter_mut().collect(),
            Stmt::Assign { target, value } | Stmt::Atomic { target, value, .. } => vec![target, value],
            Stmt::If { condition: expr, .. } | Stmt::Loop { limit: expr, .. } => vec![expr],
            Stmt::Barrier(_) | Stmt::Call(_) | Stmt::Exit(_) => Vec::new(),
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Stmt::If { then, otherwise, .. } => vec![then, otherwise],
            Stmt::Loop { body, .. } | Stmt::Call(body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Stmt::If { then, otherwise, .. } => vec![then, otherwise],
            Stmt::Loop { body, .. } | Stmt::Call(body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn declares(&self) -> Option<Var> {
        if let Stmt::Let { var, .. } | Stmt::Loop { counter: var, .. } = self { Some(*var) } else { None }
    }

    pub fn writes(&self) -> Option<Var> {
        if let Stmt::Assign { target, .. } | Stmt::Atomic { target, .. } = self { target.var() } else { None }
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
