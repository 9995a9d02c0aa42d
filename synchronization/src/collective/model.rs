//! What each collective function returns, and the inputs that tell a wrong one apart.

use crate::barrier::numbers::{INFINITY, NEG_INFINITY, draw};
use harness::prelude::*;

axis! { pub enum Op { Add = "add", Min = "min", Max = "max" } }

impl Op {
    fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Add => a + b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    pub fn identity(self, ty: ScalarTy) -> i128 {
        let (least, most) =
            if ty.is_float() { (NEG_INFINITY, INFINITY) } else { ty.exact_range().into_inner() };
        match self {
            Self::Add => 0,
            Self::Min => most,
            Self::Max => least,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    All,
    Any,
    /// With this many ids.
    Broadcast(usize),
    Reduce(Op),
    Inclusive(Op),
    Exclusive(Op),
}

/// How many kinds of input [`Function::inputs`] has.
pub const PATTERNS: usize = 6;

impl Function {
    /// The name after `work_group_` or `sub_group_`.
    pub fn name(self) -> String {
        match self {
            Self::All => "all".into(),
            Self::Any => "any".into(),
            Self::Broadcast(_) => "broadcast".into(),
            Self::Reduce(op) => format!("reduce_{op}"),
            Self::Inclusive(op) => format!("scan_inclusive_{op}"),
            Self::Exclusive(op) => format!("scan_exclusive_{op}"),
        }
    }

    /// Each item's result. A vote gives 0 or 1, and a broadcast the value of item `source`.
    pub fn results(self, ty: ScalarTy, values: &[i128], source: usize) -> Vec<i128> {
        let running = |op: Op| {
            let mut sums = vec![op.identity(ty)];
            values.iter().for_each(|&value| sums.push(op.apply(sums[sums.len() - 1], value)));
            sums
        };
        let to_all = |result| vec![result; values.len()];
        match self {
            Self::All => to_all(values.iter().all(|&value| value != 0).into()),
            Self::Any => to_all(values.iter().any(|&value| value != 0).into()),
            Self::Broadcast(_) => to_all(values[source]),
            Self::Reduce(op) => to_all(running(op)[values.len()]),
            Self::Inclusive(op) => running(op)[1..].to_vec(),
            Self::Exclusive(op) => running(op)[..values.len()].to_vec(),
        }
    }

    /// Values for a team of `len`. In patterns 0 to 2 one item decides the result: the first, the last, or any.
    pub fn inputs(self, rng: &mut Rng, ty: ScalarTy, len: usize, pattern: usize) -> Vec<i128> {
        let decider = [0, len - 1, rng.below(len)].get(pattern).copied();
        let (low, high) = ty.exact_range().into_inner();
        let op = match self {
            Self::All | Self::Any => return votes(rng, self == Self::All, len, decider, pattern == 5),
            Self::Broadcast(_) => return (0..len).map(|_| draw(rng, low, high)).collect(),
            Self::Reduce(op) | Self::Inclusive(op) | Self::Exclusive(op) => op,
        };
        // Signed sums must not overflow, nor real ones round, in whatever order they are formed.
        let bounded = op == Op::Add && low < 0;
        let share = (high / len as i128).max(1);
        let (low, high) = if bounded { (-share, share) } else { (low, high) };
        let middle = (low + high + 1) / 2;
        let (from, to) = match pattern {
            3 => (low, middle),
            4 => (middle, high),
            _ => (low, high),
        };
        let mut values = Vec::from_iter((0..len).map(|_| draw(rng, from, to)));
        if let Some(decider) = decider {
            let (extreme, next) = if op == Op::Min { (low, low + 1) } else { (high, high - 1) };
            values.iter_mut().filter(|value| **value == extreme).for_each(|value| *value = next);
            values[decider] = extreme;
        }
        if bounded && len as i128 > ty.exact_max() {
            values.iter_mut().skip(ty.exact_max() as usize).for_each(|value| *value = 0);
            rng.shuffle(&mut values);
        }
        values
    }
}

/// Predicates that are all `usual` but for the `dissenter`, or else `random`. True is any one bit, or all.
fn votes(rng: &mut Rng, usual: bool, len: usize, dissenter: Option<usize>, random: bool) -> Vec<i128> {
    let vote = |item| {
        let holds = if random { rng.chance(0.5) } else { usual != (dissenter == Some(item)) };
        if holds { rng.pick(&[1, 2, 1 << 8, 1 << 16, i32::MIN, -1]).into() } else { 0 }
    };
    (0..len).map(vote).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_match_the_specification_s_example_and_identities() {
        let of = |function: Function, ty| function.results(ty, &[3, 1, 7, 0, 4], 2);
        assert_eq!(of(Function::Inclusive(Op::Add), ScalarTy::Int), [3, 4, 11, 11, 15]);
        assert_eq!(of(Function::Exclusive(Op::Min), ScalarTy::Uint), [u32::MAX.into(), 3, 1, 1, 0]);
        assert_eq!(of(Function::Exclusive(Op::Max), ScalarTy::Float), [NEG_INFINITY, 3, 3, 7, 7]);
        let same = [Function::All, Function::Any, Function::Broadcast(1), Function::Reduce(Op::Add)];
        assert_eq!(same.map(|function| of(function, ScalarTy::Int)[4]), [0, 1, 7, 15]);
    }

    #[test]
    fn no_order_of_adding_overflows_or_rounds() {
        let mut rng = Rng::for_case(0, "sums");
        for ty in [ScalarTy::Char, ScalarTy::Long, ScalarTy::Half, ScalarTy::Double] {
            for (len, pattern) in
                [1, 67, 8192].into_iter().flat_map(|len| (0..PATTERNS).map(move |p| (len, p)))
            {
                let values = Function::Reduce(Op::Add).inputs(&mut rng, ty, len, pattern);
                assert!(values.iter().map(|value| value.abs()).sum::<i128>() <= ty.exact_max());
            }
        }
    }

    #[test]
    fn leaving_out_the_first_or_last_item_changes_a_result() {
        let mut rng = Rng::for_case(0, "ends");
        for function in [Function::All, Function::Any, Function::Reduce(Op::Min), Function::Reduce(Op::Max)] {
            for (pattern, rest) in [(0, 1..100), (1, 0..99)] {
                let values = function.inputs(&mut rng, ScalarTy::Int, 100, pattern);
                let result = |values| function.results(ScalarTy::Int, values, 0)[0];
                assert_ne!(result(&values[..]), result(&values[rest]), "{function:?}");
            }
        }
    }
}
