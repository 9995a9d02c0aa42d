//! Loops with a hint to unroll them.

use crate::table::Row;
use harness::prelude::*;

const KNOWN: u32 = 60;
/// Lengths below, at and above the factors.
const ENDS: [u32; 5] = [1, 6, 7, 60, 101];
const HINTS: [Row<&str>; 5] =
    [Row("any", ""), Row("1", "(1)"), Row("7", "(3 + 4)"), Row("10", "(10)"), Row("60", "(60)")];

axis! { enum Loop { For = "for", While = "while", Do = "do" } }
params! { struct P { statement: Loop, factor: Row<&'static str> = HINTS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("pragma_unroll", "A loop with `opencl_unroll_hint` runs each round once, in order.")
        .spec("OpenCL_C#specifying-attribute-for-unrolling-loops")
        .needs(|_| Need::opencl_c(2, 0))
        .kernel(|p| {
            Unit::new(include_str!("unroll.cl"))
                .define("HINT", format!("__attribute__((opencl_unroll_hint{}))", p.factor.1))
                .define("KNOWN", KNOWN)
                .define("UNKNOWN", ENDS.len())
                .flag("FOR", p.statement == Loop::For)
                .flag("WHILE", p.statement == Loop::While)
        })
        .run(|t, _| {
            let mut value = ENDS[0];
            let values =
                Vec::from_iter([KNOWN].into_iter().chain(ENDS).flat_map(|end| 0..end).map(|round| {
                    value = value.wrapping_mul(3).wrapping_add(round);
                    value
                }));
            t.verify(
                &t.kernel()?,
                &Range::groups(1, 1),
                &[Slot::input(&ENDS), Slot::output("the rounds", &values)],
            )
        });
}
