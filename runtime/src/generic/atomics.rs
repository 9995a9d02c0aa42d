//! Atomics through a pointer whose space is chosen at run time.

use super::{CLAUSE, unit};
use harness::prelude::*;

axis! { enum Chooser { Group = "group", Item = "item" } }
params! { struct P { chosen_by: Chooser } }

const GROUPS: usize = 4;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "generic_pointer_atomics",
            "One atomic call serves items that point into global and local memory.",
        )
        .spec(CLAUSE)
        .needs(|_| Need::generic_address_space())
        .kernel(|p| {
            let chooser = if p.chosen_by == Chooser::Group { "group" } else { "get_local_id(0)" };
            unit(include_str!("atomics.cl")).define("CHOOSER", chooser)
        })
        .family("generic")
        .cost(|_| 30)
        .run(|t, p| {
            let kernel = t.kernel()?;
            let size = t.max_group_size(&kernel)?.min(67);
            let (amounts, mut sums) = (t.rng().vec::<u32>(GROUPS * size), [[0_u32; GROUPS]; 2]);
            for (item, &amount) in amounts.iter().enumerate() {
                let chooser = if p.chosen_by == Chooser::Group { item / size } else { item % size };
                let sum = &mut sums[chooser % 2][item / size];
                *sum = sum.wrapping_add(amount);
            }
            let slots = [
                Slot::in_out("the global counters", &[0; GROUPS], &sums[0]),
                Slot::output("the local counters", &sums[1]),
                Slot::input(&amounts),
            ];
            t.verify(&kernel, &Range::groups(GROUPS, size), &slots)
        });
}
