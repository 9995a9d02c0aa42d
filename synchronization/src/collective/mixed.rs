//! Several collective functions in one kernel, inside control flow.

use super::teams::{Level, Teams};
use crate::barrier::{
    HANG_SECONDS,
    flags::update,
    forms::Forms,
    geometry::{Limits, Size},
};
use harness::prelude::*;

const FORMS: Forms = Forms(include_str!("mixed.cl"));
const ROUNDS: u32 = 2;

params! { struct P { form: &'static str = FORMS.names(), size: Size = [Size::Odd, Size::PowerOfTwo] } }

pub fn register(suite: &mut Suite) {
    for (name, level) in
        [("work_group_mixed", Level::WorkGroup), ("subgroup_functions_core", Level::SubGroup)]
    {
        suite
            .test::<P>(
                name,
                format!("The `{level}` functions work one after another, in loops, branches and calls."),
            )
            .spec(level.clause())
            .needs(move |_| level.needs())
            .kernel(move |p| level.unit(FORMS.source(p.form)))
            .timeout(HANG_SECONDS)
            .cost(|_| 80)
            .run(move |t, p| {
                let kernel = t.kernel()?;
                let range = p.size.range(1, Limits::of(t, &kernel, 0)?);
                let before = t.rng().vec::<u32>(range.len());
                let teams = Teams::of(t, level, &kernel, &range, &[&t.buffer(&before)?])?;
                let mut after = before.clone();
                for team in teams.iter() {
                    update(&mut after, team, |values| (0..ROUNDS).for_each(|_| round(values)));
                }
                teams.verify(t, &kernel, &range, ROUNDS, &[Slot::in_out("the values", &before, &after)])
            });
    }
}

/// `ROUND` in one team.
fn round(values: &mut [u32]) {
    let sum = values.iter().fold(0, |sum: u32, &v| sum.wrapping_add(v));
    let (mut most, mut least) = (0, u32::MAX);
    for v in &mut *values {
        let own = v.wrapping_mul(31).wrapping_add(sum);
        *v = own ^ (most >> 1);
        (most, least) = (most.max(own), least.min(*v));
    }
    let product = values[values.len() - 1].wrapping_mul(least);
    let vote = if values.iter().any(|v| v.wrapping_add(product).is_multiple_of(16)) { 1 } else { 2 };
    values.iter_mut().for_each(|v| *v = v.wrapping_add(product).wrapping_add(vote));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_matches_a_worked_example() {
        let mut values = [1, 2];
        round(&mut values);
        assert_eq!(values, [34 + 80 * 34 + 1, 80 + 80 * 34 + 1]);
    }
}
