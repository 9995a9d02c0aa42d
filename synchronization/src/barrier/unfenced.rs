//! Barriers with no flags, which hold the items but order no memory.

use super::geometry::Limits;
use harness::prelude::*;

const GROUPS: usize = 3;
const ROUNDS: u32 = 3;

params! { struct P { function: &'static str = ["barrier", "work_group_barrier"] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("barrier_no_flags", "A barrier with flags 0 builds, ends, and loses no atomic update.")
        .spec(super::CLAUSE)
        .needs(|p| Need::opencl_c(2, 0).when(p.function != "barrier"))
        .kernel(|p| Unit::new(include_str!("unfenced.cl")).define("BARRIER", p.function))
        .run(|t, _| {
            let kernel = t.kernel()?;
            let size = Limits::of(t, &kernel, 0)?.line(67);
            let (counts, seen) = (t.buffer(&[0_u32; GROUPS])?, t.poisoned_buffer::<u32>(GROUPS * size)?);
            t.launch(&kernel, &Range::groups(GROUPS, size), &[&counts, &seen, &ROUNDS])?;
            t.expect_contents("the counts", &counts, &[ROUNDS * size as u32; GROUPS])?;
            let complete = (1..=ROUNDS).sum::<u32>() * size as u32;
            if t.read(&seen)?.iter().any(|&sum| sum != complete) {
                t.warn("an item read the counter early or late, which a barrier without a fence allows");
            }
            Ok(())
        });
}
