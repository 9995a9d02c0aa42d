//! Generic pointers into each address space.

use harness::{prelude::*, suite::Unsettled};

axis! {
    /// With `Mixed`, neighbouring items point into different spaces.
    enum Space { Global = "global", Local = "local", Private = "private", Mixed = "mixed" }
}
axis! {
    enum Use {
        Direct = "direct", Function = "function", Returned = "returned", Stored = "stored", Integer = "integer",
        CastBack = "cast_back", ToSpace = "to_space", ToOtherSpace = "to_other_space",
        Fence = "fence", Compare = "compare", BuiltIn = "built_in", ToSpaceUnaligned = "to_space_unaligned",
        Chain = "chain", Volatile = "volatile", Const = "const", Bytes = "bytes", Retyped = "retyped",
        Order = "order", Nulls = "nulls", InTurn = "in_turn", AcrossBarrier = "across_barrier", Named = "named",
    }
}
params! { struct P { space: Space, usage: Use } }

const RESULTS: &str = "the results: each item's answer, local word and private word";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "generic_address_space",
            "A generic pointer reaches its own word, and tells which space that is in.",
        )
        .spec("OpenCL_C#the-generic-address-space")
        .also_checks(&[
            "OpenCL_C#address-space-qualifier-functions",
            "OpenCL_API#_fundamental_memory_regions",
        ])
        .needs(|_| Need::generic_address_space())
        .kernel(|p| {
            let space = if p.space == Space::Mixed {
                "(me + turn) % 3".into()
            } else {
                (p.space as usize).to_string()
            };
            Unit::new(include_str!("generic.cl"))
                .define("SPACE", space)
                .define("USE", p.usage.name().to_uppercase())
        })
        .cost(|_| 30)
        .also_wimpy(|p| p.space == Space::Mixed)
        .run(|t, p| {
            let kernel = t.kernel()?;
            let size = t.max_group_size(&kernel)?.min(16);
            let (mut before, mut after, mut results) = (Vec::new(), Vec::new(), Vec::new());
            for me in 0..2 * size as u32 {
                let space = if p.space == Space::Mixed { (me as usize + 1) % 3 } else { p.space as usize };
                let mut words = [100 + me, 200 + me, 300 + me];
                before.extend([words[0], 0]);
                words[space] += 5;
                after.extend([words[0], 0]);
                let returned = match p.usage {
                    Use::ToOtherSpace => 1 << space,
                    Use::Compare => (1 << space) + 8,
                    Use::ToSpace | Use::ToSpaceUnaligned | Use::Fence | Use::Order | Use::Named => 1,
                    Use::Nulls => 127,
                    _ => words[space],
                };
                results.extend([returned, words[1], words[2]]);
            }
            let slots = [
                Slot::in_out("the global words", &before, &after),
                Slot::output(RESULTS, &results),
                Slot::local::<u32>(2 * size),
                Slot::value(1_u32),
                Slot::value(0_u32),
            ];
            // With one flat memory a driver always can.
            let why = "to_global, to_local and to_private need give NULL only where a driver cannot cast";
            let includes = &|what: &str, index| p.usage == Use::ToOtherSpace && is_answer(what, index);
            t.verify_except(&kernel, &Range::groups(2, size), &slots, Unsettled { why, includes })
        });
}

/// Whether an element is what an item's use of its pointer returned, and none of the three words.
fn is_answer(what: &str, index: usize) -> bool {
    what == RESULTS && index.is_multiple_of(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_word_is_not_excused_with_a_wrong_answer() {
        assert!(is_answer(RESULTS, 3) && !is_answer(RESULTS, 4) && !is_answer("the global words", 0));
    }
}
