//! Whole numbers as values of any scalar type, so that one exact model serves all types.

use half::f16;
use harness::prelude::*;

/// These two stand for the infinities of the floating-point types.
pub const INFINITY: i128 = i128::MAX;
pub const NEG_INFINITY: i128 = i128::MIN;

pub fn is_float(ty: ScalarTy) -> bool {
    matches!(ty, ScalarTy::Half | ScalarTy::Float | ScalarTy::Double)
}

pub fn needs(ty: ScalarTy) -> Need {
    match ty {
        ScalarTy::Long | ScalarTy::Ulong => Need::int64(),
        ScalarTy::Half => Need::extension("cl_khr_fp16"),
        ScalarTy::Double => Need::fp64(),
        _ => Need::nothing(),
    }
}

/// Lets `unit` use every type that the device has.
pub fn with_all_types(unit: Unit) -> Unit {
    unit.extension("cl_khr_fp16").extension("cl_khr_fp64")
}

/// The ends of the unbroken run of whole numbers that the type holds exactly.
pub fn exact_range(ty: ScalarTy) -> (i128, i128) {
    let bits = 8 * ty.size();
    match ty {
        ScalarTy::Half => (-(1 << 11), 1 << 11),
        ScalarTy::Float => (-(1 << 24), 1 << 24),
        ScalarTy::Double => (-(1 << 53), 1 << 53),
        ScalarTy::Uchar | ScalarTy::Ushort | ScalarTy::Uint | ScalarTy::Ulong => (0, (1 << bits) - 1),
        _ => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
    }
}

/// A number from `low` to `high`, which are less than 2^64 apart.
pub fn draw(rng: &mut Rng, low: i128, high: i128) -> i128 {
    low + ((u128::from(rng.u64()) * (high - low + 1) as u128) >> 64) as i128
}

/// The bytes of `numbers`. Integers wrap; floating-point values are multiplied by `scale`, a power of two.
fn encode(ty: ScalarTy, numbers: &[i128], scale: f64) -> Vec<u8> {
    let real = |number| match number {
        INFINITY => f64::INFINITY,
        NEG_INFINITY => f64::NEG_INFINITY,
        _ => number as i64 as f64 * scale,
    };
    let mut bytes = Vec::with_capacity(numbers.len() * ty.size());
    for &number in numbers {
        match (ty, ty.size()) {
            (ScalarTy::Half, _) => bytes.extend(f16::from_f64(real(number)).to_ne_bytes()),
            (ScalarTy::Float, _) => bytes.extend((real(number) as f32).to_ne_bytes()),
            (ScalarTy::Double, _) => bytes.extend(real(number).to_ne_bytes()),
            (_, 1) => bytes.push(number as u8),
            (_, 2) => bytes.extend((number as u16).to_ne_bytes()),
            (_, 4) => bytes.extend((number as u32).to_ne_bytes()),
            _ => bytes.extend((number as u64).to_ne_bytes()),
        }
    }
    bytes
}

/// An input buffer and the output buffer that must come of it.
pub fn slots(ty: ScalarTy, scale: f64, input: &[i128], output: &[i128]) -> [Slot; 2] {
    let (input, after) = (encode(ty, input, scale), encode(ty, output, scale));
    let poison = after.iter().map(|byte| !byte).collect();
    [
        Slot::Buffer { what: "input".into(), ty, before: input.clone(), after: input },
        Slot::Buffer { what: "the results".into(), ty, before: poison, after },
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_of_each_range_are_exact() {
        let shown = |ty: ScalarTy, number| ty.show(&encode(ty, &[number], 1.0));
        for &ty in ScalarTy::ALL {
            let (low, high) = exact_range(ty);
            for number in [low, low + 1, high - 1, high] {
                assert_eq!(shown(ty, number).trim_end_matches(".0"), number.to_string(), "{ty}");
            }
        }
        assert_eq!(shown(ScalarTy::Half, NEG_INFINITY), "-inf");
        assert_eq!(shown(ScalarTy::Uint, (1 << 32) + 5), "5");
    }
}
