//! Independent forward progress of sub-groups, on devices that claim it.

use super::teams::Level;
use crate::barrier::{HANG_SECONDS, geometry::Limits};
use harness::{
    device::{Query, Version},
    prelude::*,
};
use std::time::{Duration, Instant};

const CLAUSE: &str = "OpenCL_API#execution-model-sync";
const CLAIM: u32 = CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS;
const ROUNDS: u32 = 3;
const GAVE_UP: u32 = 1 << 16;
const GROUPS: usize = 2;
/// A wait is in vain once it has lasted this long and this many loads, or `1 << 30` loads.
const PATIENCE: (Duration, u32) = (Duration::from_millis(500), 1 << 22);

axis! { enum Space { Local = "local", Global = "global" } }
axis! { enum Turns { Forward = "forward", Backward = "backward" } }
params! { struct P { space: Space, turns: Turns } }

/// OpenCL 2.0 has no query, but its extension promises as much.
fn claimed() -> Need {
    Need::asking("independent forward progress of sub-groups", |device| {
        if device.caps.version < Version(2, 1) {
            return Some(device.caps.has_extension("cl_khr_subgroups"));
        }
        Some(device.number(Query::Device(CLAIM))? != 0)
    })
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "sub_group_progress",
            "A sub-group that waits for another of its group does not hold that one up.",
        )
        .spec(CLAUSE)
        .needs(|_| Level::SubGroup.needs() & claimed())
        .kernel(|p| {
            Level::SubGroup
                .unit(include_str!("progress.cl"))
                .flag("IN_LOCAL", p.space == Space::Local)
                .define("ROUNDS", ROUNDS)
                .define("GAVE_UP", GAVE_UP)
        })
        .timeout(HANG_SECONDS)
        .cost(|_| 200)
        .run(take_turns);
    suite
        .test::<()>(
            "sub_group_progress_claim",
            "A device with `cl_khr_subgroups` claims independent forward progress.",
        )
        .spec("OpenCL_API#device-queries-table")
        .needs(|_| Need::opencl(2, 1) & Need::extension("cl_khr_subgroups"))
        .of_queries()
        .run(|t, _| {
            t.expect_answer(
                "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS",
                t.device().info(CLAIM),
                CL_TRUE,
            )
        });
}

fn take_turns(t: &Ctx, p: P) -> Result<()> {
    let kernel = t.kernel()?;
    // Two dimensions, since some drivers make a whole row one sub-group.
    let local = Limits::of(t, &kernel, 0)?.fit(&[64, 4]);
    let range = Range::new(&[GROUPS * local[0], local[1]]).local(&local);
    let (counters, backward) = (t.buffer(&[0_u32; GROUPS])?, u32::from(p.turns == Turns::Backward));
    let (turns, counts) = (t.poisoned_buffer::<u32>(GROUPS)?, t.poisoned_buffer::<u32>(GROUPS)?);
    // Every spin is bounded, so the bound grows until it is enough, or giving up has taken long.
    let mut patience = 1_u32 << 16;
    let (turns, took) = loop {
        let start = Instant::now();
        t.launch(&kernel, &range, &[&counters, &turns, &counts, &backward, &patience])?;
        let (turns, took) = (t.read(&turns)?, start.elapsed());
        let is_in_vain = took >= PATIENCE.0 && patience >= PATIENCE.1 || patience == 1 << 30;
        if is_in_vain || turns.iter().all(|&turn| turn < GAVE_UP) {
            break (turns, took);
        }
        patience *= 4;
        t.still_alive();
    };
    let counts = t.read(&counts)?;
    if counts == [1; GROUPS] {
        return Err(t.skip("needs several sub-groups in a group"));
    }
    t.expect(
        turns.iter().all(|&turn| turn < GAVE_UP),
        format_args!("a sub-group waited in vain: its turn did not come in {patience} loads ({took:.1?})"),
    )?;
    t.expect_slice(
        "the turns taken",
        &turns,
        &Vec::from_iter(counts.iter().map(|count| count.wrapping_mul(ROUNDS))),
    )
}
