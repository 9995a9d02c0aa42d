//! The two broadcasts, which are the only sub-group functions that take vectors.

use super::{
    functions::extended_types,
    model::Function,
    teams::{Level, Teams},
};
use crate::barrier::{
    geometry::{Limits, Size},
    numbers,
};
use harness::prelude::*;

axis! { enum Call { Uniform = "broadcast", NonUniform = "non_uniform_broadcast" } }
params! { struct P { function: Call, ty: ScalarTy, width: usize = [2, 3, 4, 8, 16] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "sub_group_broadcast_vector",
            "A broadcast gives every item all lanes of another's vector.",
        )
        .spec(Level::SubGroup.clause())
        .also_checks(&["OpenCL_C#sub-group-ballot-functions"])
        .needs(|p| Level::SubGroup.needs() & Need::scalar(p.ty))
        .needs(|p| match p.function {
            Call::Uniform => extended_types(),
            Call::NonUniform => Need::extension("cl_khr_subgroup_ballot"),
        })
        .kernel(|p| {
            Level::SubGroup
                .unit(include_str!("vectors.cl"))
                .with_all_types()
                .define("T", p.ty)
                .define("LOAD", format!("vload{}", p.width))
                .define("STORE", format!("vstore{}", p.width))
                .flag("DIVERGENT", p.function == Call::NonUniform)
        })
        .cost(|_| 20)
        .run(broadcast);
}

fn broadcast(t: &Ctx, p: P) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let range = Size::Odd.range(1, Limits::of(t, &kernel, 0)?);
    let unused = t.buffer(&[0_u64])?;
    let teams = Teams::of(t, Level::SubGroup, &kernel, &range, &[&unused, &unused, &unused])?;
    let input = Function::Broadcast(1).inputs(&mut rng, p.ty, 2 * range.len() * p.width, 0);
    // For each item, the id that it passes and the vector of the input that it gets.
    let (mut sources, mut vectors) = (vec![0_u32; range.len()], vec![0; range.len()]);
    for team in teams.iter() {
        // The source of a non-uniform broadcast must take part in it.
        let (any, even) = (rng.below(team.len()), rng.below(team.len().div_ceil(2)));
        let odd = 2 * rng.below((team.len() / 2).max(1)) + 1;
        for (id, &item) in team.iter().enumerate() {
            let (source, vector) = match p.function {
                Call::Uniform => (any, team[any]),
                Call::NonUniform if id % 2 == 1 => (odd, team[odd]),
                Call::NonUniform => (even, range.len() + team[2 * even]),
            };
            (sources[item], vectors[item]) = (source as u32, vector);
        }
    }
    let output =
        Vec::from_iter(vectors.iter().flat_map(|vector| &input[vector * p.width..][..p.width]).copied());
    let [given, results] = numbers::slots(p.ty, 0.25, &input, &output);
    teams.verify(t, &kernel, &range, 1, &[Slot::input(&sources), given, results])
}
