//! A launch as plain data: enough to run it, judge it, or write it out as a C program.

use crate::{
    cl::Source,
    types::{Range, Scalar, ScalarTy},
};
use bytemuck::cast_slice;
use serde::{Deserialize, Serialize};

/// One kernel argument, with what it must hold afterwards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    Value { ty: ScalarTy, bytes: Vec<u8> },
    Local { bytes: usize },
    Buffer { what: String, ty: ScalarTy, before: Vec<u8>, after: Vec<u8> },
}

impl Slot {
    /// A scalar.
    pub fn value<T: Scalar>(value: T) -> Self {
        Self::Value { ty: T::TY, bytes: bytemuck::bytes_of(&value).into() }
    }

    /// `len` elements of local memory.
    pub fn local<T: Scalar>(len: usize) -> Self {
        Self::Local { bytes: len * size_of::<T>() }
    }

    /// A buffer that must stay as it is.
    pub fn input<T: Scalar>(values: &[T]) -> Self {
        Self::in_out("input", values, values)
    }

    /// A buffer that the kernel must fill. It starts with every bit wrong.
    pub fn output<T: Scalar>(what: &str, expected: &[T]) -> Self {
        let after = cast_slice::<T, u8>(expected).to_vec();
        Self::Buffer { what: what.into(), ty: T::TY, before: after.iter().map(|byte| !byte).collect(), after }
    }

    /// A buffer that the kernel must change from `before` to `after`.
    pub fn in_out<T: Scalar>(what: &str, before: &[T], after: &[T]) -> Self {
        let (before, after) = (cast_slice(before).into(), cast_slice(after).into());
        Self::Buffer { what: what.into(), ty: T::TY, before, after }
    }
}

/// One launch with known results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub source: Source,
    pub kernel: String,
    pub range: Range,
    pub slots: Vec<Slot>,
}
