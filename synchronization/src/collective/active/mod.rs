//! The sub-group functions that only some items need call: a test for each extension that brings some.

mod function;
mod inputs;
mod model;

use super::{
    model::PATTERNS,
    teams::{Level, Teams},
};
use crate::barrier::{
    HANG_SECONDS,
    geometry::{Limits, Size},
    numbers,
};
use function::Function;
use harness::prelude::*;
use model::Call;

axis! { enum Active { All = "all", Some = "some" } }
params! {
    struct P {
        function: Function = Function::all(), ty: ScalarTy, active: Active,
        size: Size = [Size::Odd, Size::PowerOfTwo, Size::NonUniform],
    }
}

/// The name after `sub_group_` and `cl_khr_subgroup_`, and the clause. OpenCL 3.1 requires the first three.
const FAMILIES: [(&str, &str); 7] = [
    ("shuffle", "OpenCL_C#_built_in_sub_group_general_purpose_shuffle_functions"),
    ("shuffle_relative", "OpenCL_C#_built_in_sub_group_relative_shuffle_functions"),
    ("rotate", "OpenCL_C#sub-group-rotate-functions"),
    ("ballot", "OpenCL_C#sub-group-ballot-functions"),
    ("non_uniform_vote", "OpenCL_C#_built_in_sub_group_non_uniform_vote_functions"),
    ("non_uniform_arithmetic", "OpenCL_C#_built_in_sub_group_non_uniform_scan_and_reduction_functions"),
    ("clustered_reduce", "OpenCL_C#sub-group-clustered-reduction-functions"),
];

/// The bits of a role in `call.cl`.
const ACTIVE: u32 = 1;
const DEFINED: u32 = 2;

pub fn register(suite: &mut Suite) {
    for (family, clause) in FAMILIES {
        let extension = format!("cl_khr_subgroup_{family}");
        let description =
            format!("The functions of `{extension}` give each item that calls them its exact result.");
        suite
            .test::<P>(format!("sub_group_{family}"), description)
            .spec(clause)
            .keep(move |p| p.function.extension() == extension && p.function.takes(p.ty))
            .keep(move |p| p.size != Size::NonUniform || matches!(family, "ballot" | "non_uniform_vote"))
            .needs(|p| p.size.needs())
            .needs(|p| Level::SubGroup.needs() & Need::extension(p.function.extension()) & Need::scalar(p.ty))
            .kernel(|p| {
                Level::SubGroup
                    .unit(include_str!("call.cl"))
                    .with_all_types()
                    .define("T", p.ty)
                    .define("CALL", p.function.call())
                    .flag("ALL_ACTIVE", p.active == Active::All)
            })
            .timeout(HANG_SECONDS)
            .cost(|_| 20)
            .run(check);
    }
}

fn check(t: &Ctx, p: P) -> Result<()> {
    let (kernel, mut rng, function) = (t.kernel()?, t.rng(), p.function);
    // Two dimensions too, since some drivers make a whole row one sub-group.
    let range = p.size.range(if p.size == Size::Odd { 1 } else { 2 }, Limits::of(t, &kernel, 0)?);
    let (reported, idle) = (t.poisoned_buffer::<u32>(1)?, t.buffer(&vec![[0_u32; 2]; range.len()])?);
    let blank = || t.buffer(&vec![0_u8; range.len() * p.ty.size()]);
    let teams = Teams::of(t, Level::SubGroup, &kernel, &range, &[&reported, &idle, &blank()?, &blank()?])?;
    let width = t.read(&reported)?[0] as usize;
    t.expect(
        teams.iter().all(|team| team.len() <= width),
        format_args!("a sub-group exceeds the maximum, {width}"),
    )?;
    if width > 128 && matches!(function, Function::Bits(_)) {
        return Err(t.skip("needs sub-groups that fit a ballot"));
    }
    let mut patterns = (0..PATTERNS).cycle();
    // `call.cl` has every cluster size up to 128.
    let cluster_sizes = if function.is_clustered() { width.min(128).ilog2() as usize + 1 } else { 1 };
    for launch in 0..cluster_sizes.max(PATTERNS + 1) {
        let cluster = 1 << (launch % cluster_sizes);
        let (mut roles, mut input, mut output) =
            (vec![[0; 2]; range.len()], vec![0; range.len()], vec![0; range.len()]);
        for (team, pattern) in teams.iter().zip(&mut patterns) {
            let share = if p.active == Active::All { 1.0 } else { rng.pick(&[0.2, 0.5, 0.9]) };
            let active = Vec::from_iter(team.iter().map(|_| rng.chance(share)));
            let values = function.values(&mut rng, p.ty, team.len(), pattern);
            let numbers = function.numbers(&mut rng, team.len(), width);
            let call = Call { ty: p.ty, width, cluster, active, values, numbers };
            for (me, &item) in team.iter().enumerate() {
                let result = call.result(function, me);
                let role = ACTIVE * u32::from(call.active[me]) + DEFINED * u32::from(result.is_some());
                roles[item] = [role, call.numbers[me] as u32];
                (input[item], output[item]) = (call.values[me], result.unwrap_or(0));
            }
        }
        let given =
            [Slot::output("get_max_sub_group_size", &[width as u32]), Slot::input(roles.as_flattened())];
        let slots = [given, numbers::slots(p.ty, function.scale(), &input, &output)].concat();
        teams.verify(t, &kernel, &range, cluster as u32, &slots)?;
    }
    Ok(())
}
