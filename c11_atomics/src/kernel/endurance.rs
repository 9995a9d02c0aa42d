//! The source of a long race, whose work-items choose their operands and work out their effects themselves.

use crate::{case::Case, op::Op};
use harness::prelude::*;

pub const FRAME: &str = concat!(include_str!("endure.cl"), include_str!("frame.cl"));

/// The arm whose `call` is in `source`. A work-item's `bound` comes from [`crate::endurance::race`].
pub fn arm(source: &str, case: Case) -> Unit {
    let (ty, scalar) = (case.ty, case.ty.scalar(64));
    let operand = match case.op {
        Op::Add | Op::Sub if ty.is_float() => {
            format!("flags & SECOND ? bound ^ {:#x} : bound", scalar.sign())
        }
        Op::Min => "known - (known != bound)".into(),
        Op::Max => "known + (known != bound)".into(),
        _ => "random & bound".into(),
    };
    let on_values = |operator| format!("{} {operator} {}", ty.cl_value("old"), ty.cl_value("operand"));
    let left = match case.op {
        Op::Add if ty.is_float() => ty.cl_bits(&on_values("+")),
        Op::Sub if ty.is_float() => ty.cl_bits(&on_values("-")),
        Op::Add => "old + operand".into(),
        Op::Sub => "old - operand".into(),
        Op::Inc => "old + 1".into(),
        Op::Dec => "old - 1".into(),
        Op::Xor => "old ^ operand".into(),
        Op::OrAnd => "flags & SECOND ? old & operand : old | operand".into(),
        Op::Min => on_values("<") + " ? old : operand",
        Op::Max => on_values(">") + " ? old : operand",
        Op::Strong => "old == known ? operand : old".into(),
        Op::Weak => "flags & SWAPPED ? operand : old".into(),
        Op::Exchange => "operand".into(),
        op => unreachable!("{op} has no long race"),
    };
    Unit::new([source, include_str!("turn.cl")].concat())
        .define("OPERAND", operand)
        .define("LEFT", left)
        .define("MASK", format_args!("{:#x}", scalar.mask()))
}
