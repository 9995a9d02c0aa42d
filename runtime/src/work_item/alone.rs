//! Kernels that call a single work-item function.

use super::{
    FUNCTIONS,
    model::Function,
    shape::{Group, Offset, Partial},
};
use harness::prelude::*;

params! { struct Alone { function: Function, dims: usize = 1..=3 } }
params! { struct Drawn { dims: usize = 1..=3, shape: Sample = Sample::first(32) } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Alone>("work_item_alone", "A work-item function is right in a kernel that calls no other.")
        .spec(FUNCTIONS)
        .needs(|p| p.function.needs())
        .kernel(|p| unit(p.function))
        .family("work_item_alone")
        .wimpy_pairs()
        .run(|t, p| {
            let kernel = t.kernel()?;
            let range = Group::Odd.range(p.dims, Partial::None, kernel.max_group_size()?, t.caps());
            collect(t, &kernel, p.function, &Offset::Odd.apply(range, t.caps()))
        });
    for (name, function) in
        [("global_work_offsets", Function::GlobalId), ("get_global_offset", Function::GlobalOffset)]
    {
        suite
            .test::<Drawn>(name, format!("{function} is right for every work-item under random offsets."))
            .spec(FUNCTIONS)
            .needs(move |_| function.needs())
            .kernel(move |_| unit(function))
            .family("work_item_alone")
            .cost(|_| 2)
            .also_wimpy(|p| p.shape.0 < 4)
            .run(move |t, p| {
                let (kernel, mut rng) = (t.kernel()?, t.rng());
                let group = rng.pick(&[Group::One, Group::Odd, Group::Even]);
                let local =
                    group.range(p.dims, Partial::None, kernel.max_group_size()?, t.caps()).group_size();
                let global = local.map(|size| size * rng.range(1..=4));
                let offset = local.map(|_| rng.u32() as usize >> rng.range(2..=31));
                let range = Range::new(&global[..p.dims]).local(&local).offset(&offset[..p.dims]);
                collect(t, &kernel, function, &range)
            });
    }
}

fn unit(function: Function) -> Unit {
    let argument = if function.takes_dimension() { "dim" } else { "" };
    Unit::new(include_str!("alone.cl")).define("ASK(dim)", format!("{function}({argument})"))
}

fn collect(t: &Ctx, kernel: &Kernel, function: Function, range: &Range) -> Result<()> {
    let (count, answers) = (t.buffer(&[0_u32])?, t.poisoned_buffer::<[u64; 3]>(range.len())?);
    t.note("range", range);
    t.launch(kernel, range, &[&count, &answers, &(range.len() as u32)])?;
    t.expect_contents("the number of work-items", &count, &[range.len() as u32])?;
    let expected = function.table(range, &[0, 1, 2]);
    t.expect_permutation(function.name(), &t.read(&answers)?, bytemuck::cast_slice(&expected))
}
