//! `sub_group_barrier`.

use super::teams::{Level, Teams};
use crate::barrier::{
    CLAUSE,
    flags::{Flags, update},
    forms::Forms,
    geometry::{DIMS, Limits, Size},
};
use harness::prelude::*;

const FORMS: Forms = Forms(include_str!("sub_group_barrier.cl"));
const ROUNDS: u32 = 3;

params! { struct Fenced { flags: Flags, scope: Option<Scope>, dims: usize = DIMS, size: Size } }
params! { struct Shaped { form: &'static str = FORMS.names() } }

fn unit(form: &str, flags: Flags, scope: Option<Scope>) -> Unit {
    Level::SubGroup.define(flags.unit(FORMS.source(form), "sub_group_barrier", scope))
}

/// The rounds that the sub-group with this id runs in a form.
fn rounds(form: &str, id: u32) -> u32 {
    match form {
        "odd_ones_branch" | "even_ones_return" => ROUNDS * (id % 2),
        "own_trip_counts" => ROUNDS * (id % 3),
        _ => ROUNDS,
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Fenced>(
            "sub_group_barrier",
            "What a sub-group writes before its barrier, it reads afterwards.",
        )
        .spec(CLAUSE)
        .also_checks(&["OpenCL_API#_sub_group_functions"])
        .needs(|p| {
            Need::sub_groups()
                & Need::fence(Order::AcqRel, p.scope.unwrap_or(Scope::SubGroup))
                & p.size.needs()
        })
        .kernel(|p| unit("together", p.flags, p.scope))
        .also_wimpy(|p| (p.dims, p.size) == (1, Size::PowerOfTwo))
        .run(|t, p| exchange(t, "together", p.flags, p.dims, p.size));
    suite
        .test::<Shaped>(
            "barrier_functions_core",
            "A sub-group's barrier does not involve the other sub-groups.",
        )
        .spec(CLAUSE)
        .also_checks(&["OpenCL_API#_sub_group_functions", "OpenCL_API#execution-model-sync"])
        .needs(|_| Level::SubGroup.needs())
        .kernel(|p| unit(p.form, Flags::Both, None))
        .batch(1)
        .timeout(10)
        .cost(|_| 200)
        // Two dimensions, since some drivers make a whole row one sub-group.
        .run(|t, p| exchange(t, p.form, Flags::Both, 2, Size::PowerOfTwo));
}

fn exchange(t: &Ctx, form: &str, flags: Flags, dims: usize, size: Size) -> Result<()> {
    let kernel = t.kernel()?;
    let range = size.range(dims, Limits::of(t, &kernel, size_of::<u32>())?);
    let group_len = range.group_size().iter().product::<usize>();
    let (before, blank) = (t.rng().vec::<u32>(range.len()), t.poison::<u32>(range.len()));
    let (mut after, mut published, mut starts) =
        (before.clone(), blank.clone(), vec![[0_u32; 2]; range.len()]);
    let near = Local(group_len * size_of::<u32>());
    let idle: [&dyn Arg; 4] = [&t.buffer(&before)?, &t.buffer(&starts)?, &near, &t.buffer(&blank)?];
    let teams = Teams::of(t, Level::SubGroup, &kernel, &range, &idle)?;
    let mut taken = 0;
    for group in &teams.groups {
        let group_start = taken;
        for (id, team) in (0..).zip(group) {
            team.iter().for_each(|&item| starts[item] = [(taken - group_start) as u32, taken as u32]);
            let far = update(&mut after, team, |values| flags.exchange(values, rounds(form, id)));
            published[taken..][..far.len()].copy_from_slice(&far);
            taken += team.len();
        }
    }
    let slots = [
        Slot::in_out("the values", &before, &after),
        Slot::input(starts.as_flattened()),
        Slot::local::<u32>(group_len),
        Slot::in_out("the slots", &blank, &published),
    ];
    teams.verify(t, &kernel, &range, ROUNDS, &slots)
}
