//! Barriers inside loops and branches that a whole group takes together.

use super::step::{self, GROUPS, Model};
use crate::barrier::{CLAUSE, HANG_SECONDS, forms::Forms, freer_barriers};
use harness::prelude::*;

const LOOPS: Forms = Forms(include_str!("loops.cl"));
const BRANCHES: Forms = Forms(include_str!("branches.cl"));

axis! {
    /// Where the number that steers a group comes from. A compiler cannot prove the last three uniform.
    enum Source {
        Constant = "constant", Argument = "argument", GroupId = "group_id", GroupLoad = "group_load",
        LocalMemory = "local_memory", ItemLoad = "item_load", ItemId = "item_id",
    }
}

impl Source {
    fn cl(self) -> &'static str {
        match self {
            Self::Constant => "3",
            Self::Argument => "given",
            Self::GroupId => "(given + get_group_id(0)) % 4",
            Self::GroupLoad => "numbers[get_group_id(0) * size]",
            Self::LocalMemory => "from_first(ring, numbers[item])",
            Self::ItemLoad => "numbers[item]",
            Self::ItemId => "(given + item / size) % 4",
        }
    }

    fn number(self, given: u32, group: usize) -> u32 {
        match self {
            Self::Constant => 3,
            Self::Argument => given,
            _ => (given + group as u32) % 4,
        }
    }
}

params! { struct Loop { form: &'static str = LOOPS.names(), count: Source } }
params! { struct Branch { form: &'static str = BRANCHES.names(), choice: Source, then_barrier: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Loop>("barrier_loop", "Barriers hold in every round of a loop, however it is written.")
        .spec(CLAUSE)
        // This form is about the flags, so one source of the count is enough.
        .keep(|p| p.form != "flags_in_variable" || p.count == Source::ItemLoad)
        .needs(|p| freer_barriers(move || p.form == "flags_in_variable"))
        .kernel(|p| step::unit(LOOPS, p.form).define("NUMBER", p.count.cl()))
        .timeout(HANG_SECONDS)
        .cost(|_| 60)
        .run(|t, p| steer(t, p.count, |n| (0..n).collect()));
    suite
        .test::<Branch>("barrier_branch", "Barriers hold in the branch that a whole group takes.")
        .spec(CLAUSE)
        .keep(|p| p.choice != Source::Constant)
        .kernel(|p| {
            step::unit(BRANCHES, p.form).define("NUMBER", p.choice.cl()).flag("THEN_BARRIER", p.then_barrier)
        })
        .timeout(HANG_SECONDS)
        .cost(|_| 80)
        .run(|t, p| {
            let salts: [&[u32]; 4] = [&[], &[1], &[2, 1], &[3]];
            steer(t, p.choice, |n| {
                salts[n as usize].iter().copied().chain(p.then_barrier.then_some(9)).collect()
            })
        });
}

/// Gives each group each number. `salts` lists the steps of a group with that number.
fn steer(t: &Ctx, source: Source, salts: impl Fn(u32) -> Vec<u32>) -> Result<()> {
    let mut rng = t.rng();
    step::each_size(t, |kernel, size| {
        (0..4).try_for_each(|given| {
            let mut model = Model::new(&mut rng, size);
            for group in 0..GROUPS {
                salts(source.number(given, group)).into_iter().for_each(|salt| model.step(group, salt));
            }
            let numbers = Vec::from_iter((0..GROUPS * size).map(|item| source.number(given, item / size)));
            model.verify(t, kernel, &[Slot::input(&numbers), Slot::value(given)])
        })
    })
}
