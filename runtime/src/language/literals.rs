//! Vector literals.

use super::{
    DIGITS, Vector,
    sheet::{OPERANDS, Sheet},
};
use harness::prelude::*;

/// The most ways to divide a vector that one type tries.
const MOST: usize = 14;

pub fn register(suite: &mut Suite) {
    suite
        .test::<Vector>(
            "vector_creation",
            "A vector literal joins scalars and vectors of any widths in order.",
        )
        .spec("OpenCL_C#vector-literals")
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| sheet(p).unit())
        .cost(|_| 60)
        .run(|t, p| sheet(p).run_moves(t));
}

/// Every list of widths that add up to `width`.
fn divisions(width: usize) -> Vec<Vec<usize>> {
    if width == 0 {
        return vec![Vec::new()];
    }
    let ending = |last| divisions(width - last).into_iter().map(move |parts| [parts, vec![last]].concat());
    VectorTy::WIDTHS.into_iter().filter(|&last| last <= width).flat_map(ending).collect()
}

/// All divisions of a short vector. Of a long one, those into one width, and a share of the rest that differs by type.
fn chosen(Vector { ty, width }: Vector) -> Vec<Vec<usize>> {
    let (even, mut mixed): (Vec<_>, Vec<_>) =
        divisions(width).into_iter().partition(|parts| parts.iter().all(|&part| part == parts[0]));
    Rng::for_case(0, "divisions").shuffle(&mut mixed);
    let count = mixed.len().min(MOST - even.len());
    // Parts of eight are rare among all divisions.
    let rare = mixed.iter().filter(|parts| parts.contains(&8)).skip(2 * ty as usize).take(2);
    let share = mixed.iter().cycle().skip(count * ty as usize).take(count);
    even.iter().chain(share).chain(rare).cloned().collect()
}

fn sheet(p: Vector) -> Sheet {
    let vector = p.ty.vector(p.width);
    let mut sheet = Sheet::new(vector);
    for parts in chosen(p) {
        // The parts come from the four operands by turns, and from the other end of each.
        let (mut texts, mut sources) = (Vec::new(), Vec::new());
        for (part, (operand, name)) in parts.into_iter().zip(OPERANDS.iter().enumerate().cycle()) {
            let lanes = p.width - sources.len() - part..p.width - sources.len();
            texts.push(format!("{name}.s{}", &DIGITS[lanes.clone()]));
            sources.extend(lanes.map(|lane| operand * vector.stored_width() + lane));
        }
        let literal = format!("({vector})({})", texts.join(", "));
        sheet.value("the literal", vector, literal, move |x, lane| x[sources[lane]]);
    }
    sheet.value("the literal of one scalar", vector, format_args!("({vector})(x[1])"), |x, _| x[1]);
    let numbers = Vec::from_iter((1..=p.width).map(|number| number.to_string())).join(", ");
    sheet.value("the literal of constants", vector, format_args!("({vector})({numbers})"), move |_, lane| {
        if p.ty.is_float() { p.ty.nearest(lane as f64 + 1.0) } else { lane as u64 + 1 }
    });
    sheet
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn the_types_together_try_every_division_of_up_to_eight() {
        for (width, count) in [(2, 2), (3, 4), (4, 8), (8, 109)] {
            let tried: HashSet<_> =
                ScalarTy::ALL.iter().flat_map(|&ty| chosen(Vector { ty, width })).collect();
            assert_eq!((tried.len(), divisions(width).len()), (count, count));
        }
    }
}
