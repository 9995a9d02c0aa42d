//! The fences of OpenCL 1.x, among the items of one work-group: nothing is promised across groups.

use super::{
    HANG_SECONDS,
    flags::Flags,
    geometry::Limits,
    ring::{SPACES, in_space},
};
use harness::prelude::*;

const ROUNDS: usize = 8;
const GROUPS: usize = 16;

axis! { enum Fences { Full = "mem_fence", Halves = "write_and_read" } }
axis! { enum Trips { Equal = "equal", Uneven = "uneven" } }
params! { struct P { fences: Fences, space: Flags = SPACES, trips: Trips } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "mem_fence",
            "A message written before a fence is there for an item that reads it after one.",
        )
        .spec("OpenCL_C#legacy-mem-fence-functions")
        .kernel(|p| {
            let [before, after] = match p.fences {
                Fences::Full => ["mem_fence"; 2],
                Fences::Halves => ["write_mem_fence", "read_mem_fence"],
            };
            let unit = in_space(include_str!("mem_fence.cl"), p.space).define("ROUNDS", ROUNDS);
            unit.define("BEFORE_COUNT", before).define("AFTER_COUNT", after).opencl_c_1_2()
        })
        .timeout(HANG_SECONDS)
        .cost(|_| 20)
        .also_wimpy(|p| p.trips == Trips::Uneven)
        .run(publish);
}

fn publish(t: &Ctx, p: P) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let size = Limits::of(t, &kernel, (ROUNDS + 1) * size_of::<u32>())?.line(128);
    let (range, salt) = (Range::groups(GROUPS, size), rng.u32() | 1);
    let least = if p.trips == Trips::Equal { ROUNDS } else { 0 };
    let rounds = Vec::from_iter((0..range.len()).map(|_| rng.range(least..=ROUNDS) as u32));
    let peers =
        Vec::from_iter((0..range.len()).map(|item| rounds[item - item % size + (item + size / 2) % size]));
    let message = |index: usize| {
        let is_sent = index % ROUNDS < rounds[index / ROUNDS] as usize;
        if is_sent { (index as u32 + 1).wrapping_mul(salt) } else { 0 }
    };
    let [messages, counters] = if p.space.has_local() {
        [Slot::local::<u32>(size * ROUNDS), Slot::local::<u32>(size)]
    } else {
        let messages = Vec::from_iter((0..range.len() * ROUNDS).map(message));
        [Slot::output("the messages", &messages), Slot::output("the counters", &rounds)]
    };
    let stale = Slot::output("the stale messages that each item read", &vec![0_u32; range.len()]);
    let counted = Slot::output("the count of each item's peer", &peers);
    t.verify(&kernel, &range, &[stale, counted, messages, counters, Slot::input(&rounds), Slot::value(salt)])
}
