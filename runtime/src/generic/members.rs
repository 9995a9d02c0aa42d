//! Pointers as members of structs and unions.

use super::{CLAUSE, QUALIFIER_FUNCTIONS, range, unit};
use harness::prelude::*;

axis! { enum Aggregate { Struct = "struct", Union = "union" } }
axis! { enum Space { Global = "global", Local = "local", Private = "private" } }
axis! { enum Members { Named = "named", Generic = "generic" } }
params! { struct P { aggregate: Aggregate, space: Space, members: Members } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "generic_pointer_member",
            "A pointer keeps its space in a struct or union, wherever that lies.",
        )
        .spec(CLAUSE)
        .also_checks(&[QUALIFIER_FUNCTIONS])
        .needs(|p| {
            Need::generic_address_space() & Need::program_scope_variables().when(p.space == Space::Global)
        })
        .kernel(|p| {
            unit(include_str!("members.cl"))
                .define("AGGREGATE", p.aggregate)
                .define("HOLDER", p.space as usize)
                .flag("NAMED", p.members == Members::Named)
        })
        .family("generic")
        .cost(|_| 30)
        .run(|t, _| {
            let kernel = t.kernel()?;
            let range = range(t, &kernel)?;
            let before = t.rng().vec::<u32>(3 * range.len());
            let after = Vec::from_iter(
                before.iter().zip([1, 2, 3].iter().cycle()).map(|(word, &by)| word.wrapping_add(by)),
            );
            let slots = [
                Slot::in_out("each item's global, local and private word", &before, &after),
                Slot::output("whether the qualifier functions know each space", &vec![1_u32; before.len()]),
            ];
            t.verify(&kernel, &range, &slots)
        });
}
