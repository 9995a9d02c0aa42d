//! One test per collective function, for work-groups and for sub-groups.

use super::{
    model::{Function, Op, PATTERNS},
    teams::{Level, Teams},
};
use crate::barrier::{
    geometry::{DIMS, Limits, Size, shifted},
    numbers,
};
use harness::{device::Version, prelude::*};

params! { struct P { ty: ScalarTy, dims: usize = DIMS, size: Size } }
params! { struct Vote { truth: Truth, dims: usize = DIMS, size: Size } }

axis! {
    /// What a true predicate is: 1, or any other number but 0.
    enum Truth { One = "one", NonZero = "non_zero" }
}

pub fn extended_types() -> Need {
    Need::that("cl_khr_subgroup_extended_types", |caps| {
        caps.opencl_c >= Version(3, 1) || caps.has_extension("cl_khr_subgroup_extended_types")
    })
}

pub fn register(suite: &mut Suite) {
    for &level in Level::ALL {
        let broadcasts = if level == Level::WorkGroup { &DIMS[..] } else { &[1] };
        let folds = [Function::Reduce, Function::Inclusive, Function::Exclusive];
        let folds = folds.into_iter().flat_map(|fold| Op::ALL.iter().copied().map(fold));
        let broadcasts = broadcasts.iter().copied().map(Function::Broadcast);
        broadcasts.chain(folds).for_each(|function| declare(suite, level, function));
        [Function::All, Function::Any].into_iter().for_each(|vote| declare_vote(suite, level, vote));
    }
}

fn unit(level: Level, ty: ScalarTy, call: &str) -> Unit {
    level.unit(include_str!("functions.cl")).with_all_types().define("T", ty).define("CALL(x, id)", call)
}

fn declare_vote(suite: &mut Suite, level: Level, function: Function) {
    let name = format!("{level}_{}", function.name());
    suite
        .test::<Vote>(&name, format!("`{name}` counts the predicate of every item."))
        .spec(level.clause())
        .needs(move |p| level.needs() & p.size.needs())
        .kernel(move |p| {
            let predicate = if p.truth == Truth::One { "x != 0" } else { "x" };
            unit(level, ScalarTy::Int, &format!("({name}({predicate}) != 0)"))
        })
        .family("collectives")
        .wimpy_pairs()
        .run(move |t, p| check(t, P { ty: ScalarTy::Int, dims: p.dims, size: p.size }, level, function));
}

fn declare(suite: &mut Suite, level: Level, function: Function) {
    let name = format!("{level}_{}", function.name());
    let only_dims = match (level, function) {
        (Level::WorkGroup, Function::Broadcast(dims)) => Some(dims),
        _ => None,
    };
    let call = match function {
        Function::Broadcast(1) => format!("{name}(x, id)"),
        Function::Broadcast(2) => format!("{name}(x, id % width, id / width)"),
        Function::Broadcast(_) => format!("{name}(x, id % width, id / width % height, id / width / height)"),
        _ => format!("{name}(x)"),
    };
    suite
        .test::<P>(
            only_dims.map_or(name.clone(), |dims| format!("{name}_{dims}D")),
            format!("`{name}` gives every item its exact result."),
        )
        .spec(level.clause())
        .keep(move |p| level == Level::SubGroup || !p.ty.is_narrow())
        .keep(move |p| only_dims.is_none_or(|dims| dims == p.dims))
        .needs(|p| Need::scalar(p.ty) & extended_types().when(p.ty.is_narrow()))
        .needs(move |p| level.needs() & p.size.needs())
        .kernel(move |p| unit(level, p.ty, &call))
        .family("collectives")
        // A team of one item hides most faults, so each type and each launch is also tried with more.
        .also_wimpy(move |p| {
            let plain = (p.dims, p.size) == (only_dims.unwrap_or(1), Size::Odd);
            plain || level == Level::WorkGroup && p.ty == ScalarTy::Int && p.size != Size::One
        })
        .run(move |t, p| check(t, p, level, function));
}

fn check(t: &Ctx, p: P, level: Level, function: Function) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let range = p.size.range(p.dims, Limits::of(t, &kernel, 0)?);
    let blank = || t.buffer(&vec![0_u8; 2 * range.len() * p.ty.size()]);
    let teams = Teams::of(t, level, &kernel, &range, &[&blank()?, &blank()?])?;
    // Each call in each team takes the next pattern, so few launches show them all.
    let launches = PATTERNS.div_ceil(2 * teams.iter().count()).max(2);
    let mut patterns = (0..PATTERNS).cycle();
    for launch in 0..launches {
        let pick = if launch == 0 { 0 } else { rng.u32() };
        let (mut input, mut output) = (vec![0; 2 * range.len()], vec![0; 2 * range.len()]);
        for team in teams.iter() {
            let source = pick as usize % team.len();
            for ((start, source), pattern) in
                [(0, source), (range.len(), team.len() - 1 - source)].into_iter().zip(&mut patterns)
            {
                let values = function.inputs(&mut rng, p.ty, team.len(), pattern);
                for ((item, result), value) in
                    team.iter().zip(function.results(p.ty, &values, source)).zip(values)
                {
                    (input[start + item], output[start + item]) = (value, result);
                }
            }
        }
        // Quarters, so that a real number does not survive a trip through an integer.
        let slots = numbers::slots(p.ty, 0.25, &input, &output);
        teams.verify(t, &kernel, &if launch == 0 { range } else { shifted(range) }, pick, &slots)?;
    }
    Ok(())
}
