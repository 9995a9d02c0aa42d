//! The variables of a generated kernel.

use harness::kits::atomic::{Order, Scope};

use super::expr::{Expr, Op, Ty};

/// The number of elements in a private array, vector or structure.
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
    /// An array of C11 atomics, every access to which has this order, or its half, and this scope.
    Atomic(Order, Scope),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Scalar,
    Vector,
    PrivateArray,
    /// A private structure with fields of these types.
    Struct([Ty; LANES]),
    /// A private pointer to private memory. In an expression it stands for the element that it points to.
    Pointer,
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
        !matches!(self, Storage::Argument(_) | Storage::Local { .. } | Storage::Global { .. })
    }

    pub fn is_indexed(self) -> bool {
        !matches!(self, Storage::Scalar | Storage::Pointer | Storage::Argument(_))
    }

    pub fn len(self) -> usize {
        match self {
            Storage::Scalar | Storage::Pointer | Storage::Argument(_) => 1,
            Storage::Vector | Storage::PrivateArray | Storage::Struct(_) => LANES,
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

impl Variable {
    /// The type of the element at `index`. Only a structure has several.
    pub fn element(&self, index: Option<&Expr>) -> Ty {
        match (self.storage, index.map(|index| index.op)) {
            (Storage::Struct(fields), Some(Op::Const(field @ 0..4))) => fields[field as usize],
            _ => self.ty,
        }
    }
}
