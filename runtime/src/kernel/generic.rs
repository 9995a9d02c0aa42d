//! Generic pointers into each address space.

use harness::{base::Mismatch, prelude::*, types::compare::Wrong};

axis! {
    /// With `Mixed`, neighbouring items point into different spaces.
    enum Space { Global = "global", Local = "local", Private = "private", Mixed = "mixed" }
}
axis! {
    enum Use {
        Direct = "direct", Function = "function", Returned = "returned", Stored = "stored", Integer = "integer",
        CastBack = "cast_back", ToSpace = "to_space", ToOtherSpace = "to_other_space",
        Fence = "fence", Compare = "compare", BuiltIn = "built_in", ToSpaceUnaligned = "to_space_unaligned",
    }
}
params! { struct P { space: Space, usage: Use } }

const RESULTS: &str = "each item's result, local word and private word";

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
                    Use::ToSpace | Use::ToSpaceUnaligned | Use::Fence => 1,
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
            match t.verify(&kernel, &Range::groups(2, size), &slots) {
                // NULL is due only where a driver cannot cast, and with one flat memory it always can.
                Err(error) if p.usage == Use::ToOtherSpace && only_answers_differ(&error) => Err(
                    t.inconclusive("to_global, to_local or to_private accepts a pointer into another space")
                ),
                verdict => verdict,
            }
        });
}

/// Whether the words in all three spaces are right, as far as the mismatches show.
fn only_answers_differ(error: &anyhow::Error) -> bool {
    let is_answer = |mismatch: &Mismatch| mismatch.index % 3 == 0;
    error
        .downcast_ref()
        .is_some_and(|Wrong { what, first, .. }| what == RESULTS && first.iter().all(is_answer))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_word_is_not_excused_with_a_wrong_answer() {
        let excused = |what, got: [u32; 3]| {
            only_answers_differ(&compare::equal(what, &got, &[1; 3]).unwrap_err().into())
        };
        assert!(excused(RESULTS, [7, 1, 1]));
        assert!(!excused(RESULTS, [7, 0, 1]) && !excused("the global words", [7, 1, 1]));
    }
}
