//! Real algorithms, in the different ways that people write them.

use super::{CLAUSE, HANG_SECONDS, forms::Forms, geometry::Limits};
use harness::prelude::*;

/// Declares a test with a case per form of a file. `$check` launches its kernel.
macro_rules! algorithm {
    ($suite:ident, $name:literal, $description:literal, $check:ident($model:ident)) => {{
        const FORMS: Forms = Forms(include_str!(concat!($name, ".cl")));
        params! { struct P { form: &'static str = FORMS.names() } }
        $suite
            .test::<P>(concat!("barrier_", $name), $description)
            .spec(CLAUSE)
            .kernel(|p| FORMS.unit(p.form).header(include_str!("common.cl")))
            .timeout(HANG_SECONDS)
            .cost(|_| 80)
            .run(|t, _| $check(t, $model));
    }};
}

const IN_PLACE: Forms = Forms(include_str!("in_place.cl"));

axis! {
    /// Which work-item functions are called at each use, instead of being kept in a variable.
    enum Calls { Both = "both", Id = "id", Size = "size" }
}

params! { struct InPlace { form: &'static str = IN_PLACE.names(), calls: Calls } }

pub fn register(suite: &mut Suite) {
    algorithm!(suite, "reduce", "A reduction in local memory gives the group's sum.", per_group(sums));
    algorithm!(suite, "scan", "A scan in local memory gives the running sums.", per_group(running_sums));
    algorithm!(suite, "sort", "A sort in local memory orders the group's values.", per_group(sorted));
    algorithm!(suite, "histogram", "A histogram in local memory counts every value.", per_group(counts));
    algorithm!(suite, "transpose", "A tiled transpose mirrors the matrix.", tiled(transposed));
    algorithm!(suite, "multiply", "A tiled matrix product is exact.", tiled(squared));
    suite
        .test::<InPlace>(
            "barrier_in_place",
            "A reduction is right with work-item functions called where they are used.",
        )
        .spec(CLAUSE)
        .kernel(|p| {
            let unit = IN_PLACE.unit(p.form).header(include_str!("common.cl"));
            unit.flag("CALLS_ID", p.calls != Calls::Size).flag("CALLS_SIZE", p.calls != Calls::Id)
        })
        .timeout(HANG_SECONDS)
        .cost(|_| 80)
        .also_wimpy(|p| p.calls == Calls::Both)
        .run(|t, _| per_group(t, sums));
}

fn per_group(t: &Ctx, model: fn(&[u32]) -> Vec<u32>) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let limits = Limits::of(t, &kernel, 2 * size_of::<u32>())?;
    [8, 256].into_iter().try_for_each(|wanted| {
        let size = 1 << limits.line(wanted).ilog2();
        let input = Vec::from_iter((0..3 * size).map(|_| rng.u32() % 1024));
        let output = Vec::from_iter(input.chunks(size).flat_map(model));
        let slots = [Slot::input(&input), Slot::output("the results", &output), Slot::local::<u32>(2 * size)];
        t.verify(&kernel, &Range::groups(3, size), &slots)
    })
}

fn tiled(t: &Ctx, model: fn(&[u32], usize) -> Vec<u32>) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let limits = Limits::of(t, &kernel, 4 * size_of::<u32>())?;
    [(5, 12), (8, 21)].into_iter().try_for_each(|(wanted, order): (usize, usize)| {
        let side = (1..=wanted).rfind(|&side| limits.fit(&[side; 2]) == [side; 2]).unwrap_or(1);
        let input = Vec::from_iter((0..order * order).map(|_| rng.u32() % 1024));
        let (output, tile) =
            (Slot::output("the matrix", &model(&input, order)), Slot::local::<u32>(4 * side * side));
        let range = Range::new(&[order.next_multiple_of(side); 2]).local(&[side; 2]);
        t.verify(&kernel, &range, &[Slot::input(&input), output, tile, Slot::value(order as u32)])
    })
}

fn sums(values: &[u32]) -> Vec<u32> {
    vec![values.iter().sum(); values.len()]
}

fn running_sums(values: &[u32]) -> Vec<u32> {
    (1..=values.len()).map(|end| values[..end].iter().sum()).collect()
}

fn sorted(values: &[u32]) -> Vec<u32> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values
}

fn counts(values: &[u32]) -> Vec<u32> {
    let mut bins = vec![0; values.len()];
    values.iter().for_each(|&value| bins[value as usize % values.len()] += 1);
    bins
}

fn transposed(matrix: &[u32], order: usize) -> Vec<u32> {
    (0..matrix.len()).map(|at| matrix[at % order * order + at / order]).collect()
}

fn squared(matrix: &[u32], order: usize) -> Vec<u32> {
    let element =
        |row, column| (0..order).map(|k| matrix[row * order + k] * matrix[k * order + column]).sum();
    (0..matrix.len()).map(|at| element(at / order, at % order)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_models_agree_with_worked_examples() {
        let values = [3, 1, 7, 0];
        assert_eq!([sums(&values), running_sums(&values)], [[11; 4], [3, 4, 11, 11]]);
        assert_eq!([sorted(&values), counts(&values)], [[0, 1, 3, 7], [1, 1, 0, 2]]);
        assert_eq!([transposed(&values, 2), squared(&values, 2)], [[3, 7, 1, 0], [16, 3, 21, 7]]);
    }
}
