//! OpenCL 3.1 lets two sides synchronize at different scopes, if each scope holds them both.

use anyhow::ensure;
use harness::prelude::*;
use std::collections::BTreeMap;

params! { struct P { producer: Scope, consumer: Scope } }

const GROUPS: usize = 16;
const MOST_ITEMS: usize = 64;

pub fn register(suite: &mut Suite) {
    for (suffix, means, fenced) in [("op", "Atomic operations", false), ("fence", "Fences", true)] {
        let description =
            format!("{means} of different scopes pass data among the work-items that both include.");
        suite
            .test::<P>(format!("inclusive_scopes_global_{suffix}"), description)
            .spec("OpenCL_API#memory-consistency-model")
            .also_checks(&["OpenCL_C#memory-scope"])
            .needs(move |p| {
                let side = |scope| match fenced {
                    true => Need::atomic(Order::Relaxed, scope) & Need::fence(Order::AcqRel, scope),
                    false => Need::atomic(Order::AcqRel, scope),
                };
                Need::opencl(3, 1) & side(p.producer) & side(p.consumer)
            })
            .kernel(move |p| unit(p, fenced))
            .cost(|_| 40)
            .run(sum_up);
    }
}

fn unit(p: P, fenced: bool) -> Unit {
    let [team, rank] = match p.producer.min(p.consumer) {
        Scope::SubGroup => {
            ["get_group_id(0) * get_local_size(0) + get_sub_group_id()", "get_sub_group_local_id()"]
        }
        Scope::WorkGroup => ["get_group_id(0)", "get_local_id(0)"],
        _ => ["0", "id"],
    };
    let unfenced = |order: Order| if fenced { Order::Relaxed } else { order }.cl();
    Unit::new(include_str!("inclusive.cl"))
        .define("TEAM", team)
        .define("RANK", rank)
        .define("ROOM", MOST_ITEMS)
        .define("PRODUCER", p.producer.cl())
        .define("CONSUMER", p.consumer.cl())
        .define("RELEASING", unfenced(Order::Release))
        .define("ACQUIRING", unfenced(Order::Acquire))
        .flag("FENCED", fenced)
}

fn sum_up(t: &Ctx, _: P) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let range = Range::groups(GROUPS, t.max_group_size(&kernel)?.min(MOST_ITEMS));
    let launch = |values: &[u32], sizes: &[u32]| {
        let (input, slots) = (t.buffer(values)?, t.poisoned_buffer::<u32>(range.len() * MOST_ITEMS)?);
        let counters = t.buffer(&vec![0_u32; range.len()])?;
        let (teams, sums) = (t.poisoned_buffer::<u32>(range.len())?, t.poisoned_buffer::<u32>(range.len())?);
        t.launch(&kernel, &range, &[&input, &slots, &counters, &teams, &sums, &t.buffer(sizes)?])?;
        anyhow::Ok((t.read(&teams)?, t.read(&sums)?))
    };
    // A kernel cannot learn the size of a partial sub-group, so a launch that sums nothing shows the teams.
    let zeros = vec![0; range.len()];
    let (teams, _) = launch(&zeros, &zeros)?;
    let sizes =
        Vec::from_iter(teams.iter().map(|team| teams.iter().filter(|other| *other == team).count() as u32));
    for _ in 0..4 {
        // No sum of these is zero, which stands for a work-item that summed nothing.
        let values = Vec::from_iter((0..range.len()).map(|_| rng.range(1..=1 << 20) as u32));
        let (teams, sums) = launch(&values, &sizes)?;
        t.check(judge(&values, &teams, &sums))?;
    }
    Ok(())
}

/// Every sum is its team's total. The last to count itself in must see its own count, so each team has one.
fn judge(values: &[u32], teams: &[u32], sums: &[u32]) -> Result<()> {
    let mut totals = BTreeMap::<u32, (u32, bool)>::new();
    for ((value, team), sum) in values.iter().zip(teams).zip(sums) {
        let (total, summed) = totals.entry(*team).or_default();
        (*total, *summed) = (*total + value, *summed || *sum != 0);
    }
    compare::each("the sums of what the team had written", sums.len(), |id| {
        let total = totals[&teams[id]].0;
        (sums[id] != 0 && sums[id] != total).then(|| (format!("0 or {total}"), sums[id].to_string()))
    })?;
    for (team, (_, summed)) in totals {
        ensure!(summed, "no work-item of team {team} saw its counter complete");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_sum_and_a_team_without_one_are_found() {
        let passes = |sums: [u32; 3]| judge(&[1, 2, 4], &[0, 0, 9], &sums).is_ok();
        assert!(passes([0, 3, 4]) && passes([3, 3, 4]));
        assert!(!passes([1, 3, 4]) && !passes([0, 3, 0]));
        // `repro` would demand a bare number of every driver.
        let wrong = judge(&[1], &[0], &[7]).unwrap_err();
        assert_eq!(wrong.downcast_ref::<compare::Wrong>().unwrap().first[0].expected, "0 or 1");
    }
}
