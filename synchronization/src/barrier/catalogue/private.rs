//! Private values that live across a barrier, which a compiler must save for each item.

use super::step::{self, GROUPS, Model};
use crate::barrier::{CLAUSE, HANG_SECONDS, forms::Forms, numbers};
use harness::prelude::{ScalarTy::*, *};

const BUTTERFLY: Forms = Forms(include_str!("butterfly.cl"));
const KEPT: Forms = Forms(include_str!("kept.cl"));

params! {
    struct Arithmetic {
        form: &'static str = BUTTERFLY.names(),
        ty: ScalarTy = [Char, Short, Int, Long, Half, Float, Double],
        width: usize = [1, 2, 4],
    }
}
params! { struct Kept { form: &'static str = KEPT.names() } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Arithmetic>(
            "barrier_private_arithmetic",
            "Operands used on both sides of a barrier stay exact.",
        )
        .spec(CLAUSE)
        .keep(|p| p.form != "fma" || p.ty.is_float())
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| BUTTERFLY.unit(p.form).with_all_types().define("T", p.ty.vector(p.width)))
        .timeout(HANG_SECONDS)
        .cost(|_| 40)
        .also_wimpy(|p| (p.ty, p.width) == (Float, 1))
        .run(|t, p| {
            step::each_size(t, |kernel, size| {
                let abc = operands(&mut t.rng(), GROUPS * size, p.width);
                let [input, output] = numbers::slots(p.ty, 1.0, &abc, &butterflies(&abc, p.width));
                t.verify(kernel, &Range::groups(GROUPS, size), &[input, output, Slot::value(2_u32)])
                    .with_operands(|index| operands_of(&abc, p.width, index))
            })
        });
    suite
        .test::<Kept>("barrier_private_storage", "Private data of every kind survives barriers.")
        .spec(CLAUSE)
        .kernel(|p| step::unit(KEPT, p.form))
        .timeout(HANG_SECONDS)
        .cost(|_| 60)
        .run(|t, _| {
            step::each_size(t, |kernel, size| {
                let mut model = Model::new(&mut t.rng(), size);
                (1..=2).for_each(|salt| model.step_all(salt));
                model.v.iter_mut().zip(&model.start).for_each(|(v, kept)| *v ^= kept);
                model.verify(t, kernel, &[Slot::value(0_u32)])
            })
        });
}

/// Each item's vectors a, b and c. No result is zero, whose sign is a matter of arithmetic and not of barriers.
fn operands(rng: &mut Rng, items: usize, width: usize) -> Vec<i128> {
    let mut item = || {
        let drawn = std::iter::repeat_with(|| [(); 3].map(|()| numbers::draw(rng, -3, 3)));
        let lanes = Vec::from_iter(drawn.filter(|abc| !butterflies(abc, 1).contains(&0)).take(width));
        [0, 1, 2].map(|operand| Vec::from_iter(lanes.iter().map(|abc| abc[operand]))).concat()
    };
    (0..items).flat_map(|_| item()).collect()
}

/// What the result at `index` is made of.
fn operands_of(input: &[i128], width: usize, index: usize) -> String {
    let lane = index / (2 * width) * 3 * width + index % width;
    let [a, b, c] = [0, 1, 2].map(|operand| input.get(lane + operand * width).copied().unwrap_or_default());
    format!("a = {a}, b = {b}, c = {c}")
}

/// From each item's vectors a, b and c, its a and b after two butterflies.
fn butterflies(input: &[i128], width: usize) -> Vec<i128> {
    let item = |abc: &[i128]| {
        let lane = |lane: usize| {
            let c = abc[2 * width + lane];
            (0..2).fold((abc[lane], abc[width + lane]), |(a, b), _| (a + c * b, a - c * b))
        };
        let (a, b): (Vec<_>, Vec<_>) = (0..width).map(lane).unzip();
        [a, b].concat()
    };
    input.chunks(3 * width).flat_map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_result_is_a_zero_with_a_sign_to_get_wrong() {
        let results = butterflies(&operands(&mut Rng::for_case(0, "operands"), 500, 4), 4);
        assert!(results.len() == 4000 && !results.contains(&0));
    }

    #[test]
    fn butterflies_work_lane_by_lane_and_fit_a_char() {
        assert_eq!(butterflies(&[1, 3, 2, -3, 3, 3], 2), [-8, 30, 22, -42]);
        assert_eq!(operands_of(&[1, 3, 2, -3, 3, 3], 2, 3), "a = 3, b = -3, c = 3");
    }
}
