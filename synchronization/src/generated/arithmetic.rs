//! What OpenCL C's operators compute, and where they are undefined or inexact.

use super::expr::{Op, Ty};
use super::illegal::{Illegal, require};
use super::program::Atomic;

/// An exact result as a value of `ty`: unsigned types wrap, and the others must hold it.
fn result(ty: Ty, exact: i128) -> Result<i128, Illegal> {
    let value = if ty.is_unsigned() { ty.wrap(exact) } else { exact };
    require(ty.exact_range().contains(&value), Illegal::Arithmetic).map(|()| value)
}

pub fn convert(from: Ty, to: Ty, value: i128) -> Result<i128, Illegal> {
    require(!from.is_float() || to.exact_range().contains(&value), Illegal::Arithmetic)?;
    result(to, value)
}

/// Applies an operator that evaluates all of its operands. `ty` is the type of the result.
pub fn apply(op: Op, ty: Ty, operands: &[i128]) -> Result<i128, Illegal> {
    let exact = match (op, operands) {
        (Op::Neg, &[a]) => -a,
        (Op::Add, &[a, b]) => a + b,
        (Op::Sub, &[a, b]) => a - b,
        (Op::Mul, &[a, b]) => a.wrapping_mul(b),
        (Op::Rem, &[a, b]) if b > 0 => a % b,
        (Op::And, &[a, b]) => a & b,
        (Op::Or, &[a, b]) => a | b,
        (Op::Xor, &[a, b]) => a ^ b,
        (Op::Shr, &[a, b]) if a >= 0 && (0..i128::from(ty.exact_max().count_ones())).contains(&b) => a >> b,
        (Op::Min, &[a, b]) => a.min(b),
        (Op::Max, &[a, b]) => a.max(b),
        (Op::Fma, &[a, b, c]) => result(ty, a * b)? + c,
        (Op::Lt, &[a, b]) => (a < b).into(),
        (Op::Ge, &[a, b]) => (a >= b).into(),
        (Op::Eq, &[a, b]) => (a == b).into(),
        (Op::Ne, &[a, b]) => (a != b).into(),
        _ => return Err(Illegal::Arithmetic),
    };
    result(ty, exact)
}

/// What an atomic function leaves in memory.
pub fn update(atomic: Atomic, ty: Ty, old: i128, operand: i128) -> Result<i128, Illegal> {
    let op = match atomic {
        Atomic::Add | Atomic::AddByExchange => Op::Add,
        Atomic::Sub => Op::Sub,
        Atomic::Min => Op::Min,
        Atomic::Max => Op::Max,
        Atomic::And => Op::And,
        Atomic::Or => Op::Or,
        Atomic::Xor => Op::Xor,
    };
    // Whether a signed sum overflows on the way depends on the order, unless the terms share a sign.
    require(!matches!(op, Op::Add | Op::Sub) || operand >= 0, Illegal::Arithmetic)?;
    apply(op, ty, &[old, operand])
}
