//! Whole numbers as values of any scalar type, so that one exact model serves all types.

use harness::prelude::*;

/// These two stand for the infinities of the floating-point types.
pub const INFINITY: i128 = i128::MAX;
pub const NEG_INFINITY: i128 = i128::MIN;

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
    let bits = |&number: &i128| if ty.is_float() { ty.nearest(real(number)) } else { number as u64 };
    ty.pack(&Vec::from_iter(numbers.iter().map(bits)))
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
            let (low, high) = ty.exact_range().into_inner();
            for number in [low, low + 1, high - 1, high] {
                assert_eq!(shown(ty, number).trim_end_matches(".0"), number.to_string(), "{ty}");
            }
        }
        assert_eq!(shown(ScalarTy::Half, NEG_INFINITY), "-inf");
        assert_eq!(shown(ScalarTy::Uint, (1 << 32) + 5), "5");
    }
}
