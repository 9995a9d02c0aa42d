//! `barrier_generated` and `kernel_generated`: random race-free kernels, judged by an interpreter on the host; and
//! the tools that look for more of them and reduce those that fail.
//! `docs/areas/generator.md` is the manual.

// The language, and its oracle.
mod arithmetic;
mod collective;
mod expr;
mod geometry;
mod illegal;
mod interpret;
mod memory;
mod print;
mod program;
mod typecheck;
mod variable;

// Making and shrinking programs.
mod generate;
mod reduce;
mod shape;

// Running them.
mod explore;
mod family;
mod launch;

#[cfg(test)]
mod tests;

pub use explore::Tools;

use anyhow::anyhow;
use harness::{prelude::*, suite::Params};

use crate::barrier::freer_barriers;
use family::{BARRIERS, Family, KEPT, KERNELS, SPIRV};
use interpret::{Buffers, has_uneven_loop, interpret};
use program::{Program, Storage, free_variables};

/// A program runs for microseconds, but some drivers generate its code at the first launch.
const DEADLINE_SECONDS: u64 = 10;

params! { struct First { program: Sample = Sample::first(BARRIERS.fixed) } }
params! { struct Second { program: Sample = (0..KERNELS.fixed).chain(KEPT).map(Sample) } }

pub fn register(suite: &mut Suite) {
    declare(suite, &BARRIERS, |p: First| p.program.0);
    declare(suite, &KERNELS, |p: Second| p.program.0);
    declare(suite, &SPIRV, |p: Second| p.program.0);
}

fn declare<P: Params>(suite: &mut Suite, family: &'static Family, number: fn(P) -> u32) {
    let generate = move |p: P| (family.generate)(number(p).into());
    let unit = |program: &Program| family::unit(program, print::unit_source(program));
    let test = suite
        .test::<P>(family.test, family.description)
        .spec("OpenCL_C#synchronization-functions")
        .needs(move |p| family.needs(&generate(p)))
        .needs(move |p| {
            let number = number(p).into();
            freer_barriers(move || has_uneven_loop(&(family.generate)(number)))
        })
        .batch(1)
        .timeout(DEADLINE_SECONDS)
        .cost(|_| if family.through_spirv { 300 } else { 140 })
        .also_wimpy(move |p| (family.is_wimpy)(number(p)));
    let test = if family.through_spirv { test } else { test.kernel(move |p| unit(&generate(p))) };
    test.run(move |t, p| {
        let program = generate(p);
        let kernel = match family.through_spirv {
            true => t.build_through_spirv(&unit(&program).source(t.caps()))?.kernel(print::KERNEL)?,
            false => t.kernel()?,
        };
        let (local, limits) = (program.launch.local, &t.caps().max_item_sizes);
        if program.launch.group_size() > kernel.max_group_size()?
            || local.iter().zip(limits).any(|(a, b)| a > b)
        {
            return Err(t.skip(format!("needs work-groups of {local:?} items")));
        }
        if local_bytes(&program) > t.caps().local_mem_size {
            return Err(t.skip(format!("needs {} bytes of local memory", local_bytes(&program))));
        }
        t.note("reduce", format!("--reduce {}.program={}", family.test, number(p)));
        let expected = interpret(&program).expect("the fixed programs are legal");
        t.verify(&kernel, &launch::range(&program), &launch::slots(&program, &expected))
    });
}

/// A driver may pad each array up to the alignment of the largest type.
fn local_bytes(program: &Program) -> usize {
    let bytes = |var: usize| match program.variables[var].storage {
        Storage::Local { len, .. } => (len * program.variables[var].ty.size()).next_multiple_of(128),
        _ => 0,
    };
    free_variables(&program.body).into_iter().map(bytes).sum()
}

/// The result of a program that the generator made.
fn expected(program: &Program) -> Result<Buffers> {
    interpret(program)
        .map_err(|why| anyhow!("error of the suite: the generated program is illegal ({why:?})"))
}
