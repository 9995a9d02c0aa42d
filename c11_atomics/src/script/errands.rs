//! Edge cases with known answers, chosen so that another operation, signedness or width gives another.

use super::*;

/// Calls that one thread makes on an object of its own.
pub struct Errand {
    pub start: u64,
    pub steps: Vec<Step>,
}

pub fn list(case: Case, scalar: ScalarTy, rng: &mut Rng) -> Vec<Errand> {
    if case.op == Op::TestAndSet {
        return flags();
    }
    let is_arithmetic = matches!(case.op, Op::Add | Op::Sub | Op::Min | Op::Max);
    let values = match scalar.is_float() {
        true if case.special || !is_arithmetic => special_floats(scalar),
        true => ordinary_floats(scalar),
        false => integers(scalar, rng),
    };
    // Races take half of a region.
    let values = &values[..if case.special { values.len() } else { 11 }];
    let pairs = values.iter().flat_map(|&start| values.iter().map(move |&operand| (start, operand)));
    let errand = |(index, (start, operand)): (usize, (u64, u64))| {
        let (first, second) = (Step::new(0, operand), Step::new(SECOND, operand));
        let steps = match case.op {
            Op::Load => vec![first, second, first],
            Op::Store => vec![second, first, second],
            Op::OrAnd => vec![first, Step::new(SECOND, rng.u64())],
            Op::Xor2 => vec![first, first],
            Op::Strong | Op::Weak => {
                let near_miss = start ^ 1 << (index as u32 % scalar.bits());
                [near_miss, start, start].map(|value| Step { value, ..first }).into()
            }
            _ => vec![first],
        };
        Errand { start, steps }
    };
    pairs
        .filter(|&(start, operand)| is_exact(case.op, scalar, start, operand))
        .enumerate()
        .map(errand)
        .collect()
}

fn integers(scalar: ScalarTy, rng: &mut Rng) -> Vec<u64> {
    let (sign, low) = (scalar.sign(), scalar.mask() >> (scalar.bits() / 2));
    let values = [
        0,
        1,
        u64::MAX,
        sign,
        sign - 1,
        low,
        low + 1,
        !low,
        low / 2 + 1,
        rng.u64() | sign,
        rng.u64() & !sign,
    ];
    values.map(|value| value & scalar.mask()).into()
}

fn ordinary_floats(scalar: ScalarTy) -> Vec<u64> {
    let last_bit = 0.5_f64.powi(scalar.fraction_bits() as i32);
    let values = [0.0, 1.0, -1.0, 0.375, -0.5, 2.0, -3.0, 1000.0, -48.0, 1.0 + last_bit, -1.0 - last_bit];
    values.map(|value| scalar.nearest(value)).into()
}

fn special_floats(scalar: ScalarTy) -> Vec<u64> {
    let (infinity, quiet) = (scalar.nearest(f64::INFINITY), scalar.quiet_bit());
    let (largest, least_normal) = (infinity - 1, quiet << 1);
    let sizes = [0, infinity, infinity | quiet, scalar.nearest(1.0), largest, least_normal];
    let signalling = infinity | quiet >> 1;
    sizes.into_iter().flat_map(|size| [size, size | scalar.sign()]).chain([signalling]).collect()
}

/// The rounding of atomic sums is not specified, so none is asked for.
fn is_exact(op: Op, scalar: ScalarTy, start: u64, operand: u64) -> bool {
    if !scalar.is_float() || !matches!(op, Op::Add | Op::Sub) {
        return true;
    }
    let (a, b) = (scalar.real(start), scalar.real(operand) * if op == Op::Sub { -1.0 } else { 1.0 });
    let sum = scalar.real(op.apply(scalar, start, operand));
    !a.is_finite() || !b.is_finite() || sum - a == b && sum - b == a
}

/// Every run of three calls, on a clear flag and on a set one.
fn flags() -> Vec<Errand> {
    let errand = |code: u64| Errand {
        start: code & 1,
        steps: (1..4).map(|bit| Step::new(if code >> bit & 1 == 1 { SECOND } else { 0 }, 0)).collect(),
    };
    (0..16).map(errand).collect()
}
